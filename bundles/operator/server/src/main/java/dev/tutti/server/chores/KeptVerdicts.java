package dev.tutti.server.chores;

import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The organisation's verdicts, in their signers' envelopes. An agent can put back only those that it has received, and another server those that it has seen, so theirs may be old. */
public final class KeptVerdicts {

    /** As the operators' copies are kept on disk: in base64, by topic. */
    public record Envelopes(Map<String, String> byTopic) {}

    /** A verdict, and who has signed it. */
    public record Given(Verdict verdict, Identity signer) {}

    private record Opened(Verdict verdict, Identity signer, Message original) {}

    private final Session session;
    private final Path file;
    private final Map<String, String> envelopes = new TreeMap<>();
    private final Map<String, Set<String>> topicsByCase = new HashMap<>();
    private final Map<String, String> onBroker = new HashMap<>();

    /** The topics of the copies that the broker may lack, or whose originals it may. */
    private final Set<String> doubted = new TreeSet<>();

    private long version;
    private long versionSaved;

    KeptVerdicts(Session session, Path file) throws IOException {
        this.session = session;
        this.file = file;
        if (Files.exists(file)) {
            Json.read(Envelopes.class, file).byTopic().forEach(this::keep);
        }
        doubted.addAll(envelopes.keySet());
        session.read(Topic.Kind.VERDICT, this::read);
        session.onConnect(() -> {
            onBroker.clear();
            doubted.addAll(envelopes.keySet());
        });
        session.subscribe(Topic.filterOfSent(session.self().address(), Topic.Kind.VERDICT, "#"));
    }

    private void read(Topic topic, Message message) throws IOException {
        String envelope = Base64.getEncoder().encodeToString(message.payload());
        onBroker.put(message.topic(), envelope);
        if (topic.to().isAgent()) {
            doubted.add(readdressed(
                    topic,
                    topic.to().operators(),
                    topic.key() + "/" + topic.to().name()));
        } else if (!envelope.equals(envelopes.get(message.topic()))) {
            doubted.add(message.topic());
            Opened known = kept(message.topic());
            long sequence = open(message).verdict().sequence();
            if (known == null || sequence > known.verdict().sequence()) {
                keep(message.topic(), envelope);
                version++;
            }
        }
    }

    private void keep(String name, String envelope) {
        Topic topic = Topic.parse(name);
        envelopes.put(name, envelope);
        topicsByCase
                .computeIfAbsent(topic.subject() + "/" + agentIn(topic).name(), any -> new TreeSet<>())
                .add(name);
    }

    private static Address agentIn(Topic copy) {
        return new Address(
                copy.key().substring(copy.key().lastIndexOf('/') + 1), copy.to().organisation());
    }

    /** Changes with each new verdict. */
    public long version() {
        return version;
    }

    /** Those that count for an agent, the oldest first. */
    public List<Given> on(DeploymentId id, Address agent) {
        List<Given> given = new ArrayList<>();
        for (String name : topicsByCase.getOrDefault(id + "/" + agent.name(), Set.of())) {
            Opened each = kept(name);
            if (each != null) {
                given.add(new Given(each.verdict(), each.signer()));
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
        for (String name : doubted) {
            Opened each = kept(name);
            if (each != null) {
                addIfLost(name, envelopes.getOrDefault(name, ""), lost);
                addIfLost(
                        each.original().topic(),
                        Base64.getEncoder().encodeToString(each.original().payload()),
                        lost);
            }
        }
        doubted.clear();
        session.publish(lost);
    }

    private void addIfLost(String topic, String envelope, List<Session.Outgoing> lost) {
        if (!envelope.equals(onBroker.put(topic, envelope))) {
            lost.add(() -> message(topic, envelope));
        }
    }

    /** Null if there is none, or its signer has been shut out. The agent does not count it then either. */
    private @Nullable Opened kept(String topic) {
        String envelope = envelopes.get(topic);
        try {
            return envelope == null ? null : open(message(topic, envelope));
        } catch (IOException shutOut) {
            return null;
        }
    }

    private Opened open(Message message) throws IOException {
        Letter letter = session.keyring().open(message);
        if (!letter.signer().has(Role.APPROVE)) {
            throw new IOException(letter.signer().name() + " may not approve");
        }
        Verdict.Copy copy = letter.read(Verdict.Copy.class);
        Topic topic = letter.topic();
        String original =
                readdressed(topic, agentIn(topic), copy.verdict().decision().key(topic.deployment()));
        return new Opened(copy.verdict(), letter.signer(), message(original, copy.original()));
    }

    private static String readdressed(Topic topic, Address to, String key) {
        return new Topic(to, Instance.ALL, topic.from(), Topic.Kind.VERDICT, key).toString();
    }

    private static Message message(String topic, String envelope) {
        return new Message(topic, Base64.getDecoder().decode(envelope), true);
    }
}
