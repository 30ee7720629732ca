package dev.tutti.agent.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.planner.unit.Lineage;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Revision;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.Base64;
import java.util.Map;

/**
 * A head, with the envelope that it came in, which any holder can put back on a broker that has lost it.
 *
 * @param envelope in base64; nothing for an eviction
 */
public record SignedHead(Head head, String topic, String envelope) {
    SignedHead(Head head, Message message) {
        this(head, message.topic(), Base64.getEncoder().encodeToString(message.payload()));
    }

    /** Ranks just above a head, so that its owner's next one still follows. It waits for no peer. */
    static SignedHead evicting(Head taken) {
        String noPast = new String(Json.write(Lineage.of("", Map.of())), UTF_8);
        return new SignedHead(
                new Head(
                        Revision.ofRank(taken.revision().rank() + 1),
                        taken.revision(),
                        null,
                        taken.salt(),
                        noPast,
                        taken.peers(),
                        "",
                        "",
                        new Head.Urgency(true, true, taken.peers())),
                "",
                "");
    }

    static Lineage lineageOf(Head head) throws IOException {
        return Json.readReceived(Lineage.class, head.lineage().getBytes(UTF_8));
    }

    Lineage lineage() throws IOException {
        return lineageOf(head);
    }

    boolean isEviction() {
        return envelope.isEmpty();
    }

    long rank() {
        return head.revision().rank();
    }

    long size() {
        return (long) envelope.length() + Json.write(head).length;
    }

    Message message() {
        return new Message(topic, Base64.getDecoder().decode(envelope), true);
    }
}
