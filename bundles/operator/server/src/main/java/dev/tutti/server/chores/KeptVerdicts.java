package dev.tutti.server.chores;

import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Verdict;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The organisation's verdicts, in their signers' envelopes. An agent can put back only those that it has received. */
public final class KeptVerdicts {

    /** As they are kept on disk: in base64, by topic. */
    public record Envelopes(Map<String, String> byTopic) {}

    /** A verdict, and who has signed it. */
    public record Given(Verdict verdict, Identity signer) {}

    private final Session session;
    private final Path file;
    private final Map<String, String> envelopes = new TreeMap<>();
    private final Set<String> onBroker = new HashSet<>();
    private long version;
    private long versionSaved;

    KeptVerdicts(Session session, Path file) throws IOException {
        this.session = session;
        this.file = file;
        if (Files.exists(file)) {
            envelopes.putAll(Json.read(Envelopes.class, file).byTopic());
        }
        session.read(Topic.Kind.VERDICT, (topic, message) -> {
            String envelope = Base64.getEncoder().encodeToString(message.payload());
            onBroker.add(message.topic());
            version += envelope.equals(envelopes.put(message.topic(), envelope)) ? 0 : 1;
        });
        session.onConnect(onBroker::clear);
        session.subscribe(Topic.filterOfSent(session.self().address(), Topic.Kind.VERDICT, "#"));
    }

    /** Changes with each new verdict. */
    public long version() {
        return version;
    }

    /** Those that count for an agent, the oldest first. */
    public List<Given> on(DeploymentId id, Address agent) {
        List<Given> given = new ArrayList<>();
        for (String name : envelopes.keySet()) {
            Topic topic = Topic.parse(name);
            if (topic.to().equals(agent.operators())
                    && topic.subject().equals(id.toString())
                    && topic.key().endsWith("/" + agent.name())) {
                try {
                    Letter letter = session.keyring().open(message(name));
                    if (letter.signer().has(Role.APPROVE)) {
                        given.add(new Given(letter.read(Verdict.class), letter.signer()));
                    }
                } catch (IOException shutOut) {
                    // The agent does not count it either.
                }
            }
        }
        given.sort(Comparator.comparingLong(each -> each.verdict().sequence()));
        return given;
    }

    void putBack() throws IOException, InterruptedException {
        if (versionSaved != version) {
            Disk.REAL.replace(file, Json.write(new Envelopes(envelopes)));
            versionSaved = version;
        }
        List<Session.Outgoing> lost = new ArrayList<>();
        for (String topic : envelopes.keySet()) {
            if (onBroker.add(topic)) {
                lost.add(() -> message(topic));
            }
        }
        session.publish(lost);
    }

    private Message message(String topic) {
        return new Message(topic, Base64.getDecoder().decode(envelopes.getOrDefault(topic, "")), true);
    }
}
