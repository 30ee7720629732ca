package dev.tutti.agent.deployment;

import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.transport.Message;
import java.util.Base64;

/**
 * A head, with the envelope that it came in, which any holder can put back on a broker that has lost it.
 *
 * @param envelope in base64
 */
public record SignedHead(Head head, String topic, String envelope) {
    SignedHead(Head head, Message message) {
        this(head, message.topic(), Base64.getEncoder().encodeToString(message.payload()));
    }

    long rank() {
        return head.revision().rank();
    }

    Message message() {
        return new Message(topic, Base64.getDecoder().decode(envelope), true);
    }
}
