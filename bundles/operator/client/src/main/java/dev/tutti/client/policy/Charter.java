package dev.tutti.client.policy;

import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Logbook;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Directory;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The text of an organisation's policies. The signed directory pins its digest, and every gateway keeps that, so a
 * broker that loses the text or brings back an older one can stop all signing, and never switch the policies off.
 */
public final class Charter {
    /** It travels as one message. */
    public static final int MOST_BYTES = 64 << 10;

    private static final String KEY = "policies/";

    /**
     * One version.
     *
     * @param salt keeps those who read the directory from testing guesses at the text
     */
    public record Edition(String text, String author, long epochSecond, String salt) {}

    /** Has the organisation's directory pin a digest. */
    public interface Enactment {
        void pin(String digest) throws IOException, InterruptedException;
    }

    private final Session session;
    private final Path file;
    private final Map<Topic, byte[]> onBroker = new HashMap<>();
    private boolean listening;

    public Charter(Session session, Path file) {
        this.session = session;
        this.file = file;
    }

    /** The digest of the edition in force, or nothing. Call it once the session is in step with the broker. */
    String pinned() {
        Directory.Pin pin =
                session.keyring().directories().policiesOf(operators().organisation());
        return pin == null ? "" : pin.digest();
    }

    /** The edition in force; null if there are no policies. It goes back to a broker that has lost it. */
    public @Nullable Edition current() throws IOException, InterruptedException {
        listen();
        String digest = pinned();
        if (digest.isEmpty()) {
            return null;
        }
        byte[] kept = Files.exists(file) ? Files.readAllBytes(file) : new byte[0];
        byte[] served = onBroker.values().stream()
                .filter(each -> Digests.of(each).equals(digest))
                .findFirst()
                .orElse(null);
        if (Digests.of(kept).equals(digest)) {
            if (served == null) {
                send(kept);
            }
            return Json.read(Edition.class, kept);
        } else if (served == null) {
            throw new RefusedException("the policies of " + operators().organisation()
                    + " are neither here nor on the broker, and nothing is signed without them; someone who has them"
                    + " puts them back with `tutti policy show`, or an admin with `tutti policy set`");
        }
        Disk.REAL.replace(file, served);
        return Json.read(Edition.class, served);
    }

    /** Puts a checked text in force, or with null ends all policies. The text goes out before what pins it. */
    public void enact(@Nullable String text, Enactment enactment) throws IOException, InterruptedException {
        listen();
        byte[] edition = text == null
                ? null
                : Json.write(new Edition(
                        text,
                        session.keyring().identity().person(),
                        session.line().date().getEpochSecond(),
                        session.newName() + session.newName()));
        List<Topic> former = List.copyOf(onBroker.keySet());
        Logbook logbook = session.logbook();
        logbook.write(List.of(
                edition == null
                        ? logbook.event("remove-policies", "")
                        : logbook.event(
                                "set-policies", "edition " + Digests.of(edition).substring(0, 16))));
        if (edition != null) {
            send(edition);
        }
        enactment.pin(edition == null ? "" : Digests.of(edition));
        if (edition != null) {
            Disk.REAL.replace(file, edition);
        }
        session.publish(former.stream()
                .<Session.Outgoing>map(topic -> () -> Message.clearing(topic.toString()))
                .toList());
        former.forEach(onBroker::remove);
        logbook.send();
    }

    /** As a chunk, which proves itself by its digest, and so stays good when its sender has left. */
    private void send(byte[] edition) throws IOException, InterruptedException {
        var topic = new Topic(operators(), Instance.ALL, session.self(), Topic.Kind.CHUNK, KEY + Digests.of(edition));
        session.publish(List.of(() -> session.retained(new Letter(topic, Stamp.NONE, edition))));
        onBroker.put(topic, edition);
    }

    private void listen() throws IOException, InterruptedException {
        if (!listening) {
            listening = true;
            session.onConnect(onBroker::clear);
            session.read(Topic.Kind.CHUNK, (topic, message) -> {
                if (topic.key().startsWith(KEY) && topic.from().address().equals(operators())) {
                    onBroker.put(topic, session.keyring().open(message).body());
                }
            });
            session.subscribe(Topic.filter(operators(), Instance.ALL, operators(), Topic.Kind.CHUNK, KEY + "#"));
        }
        session.sync();
    }

    private Address operators() {
        return session.self().address();
    }
}
