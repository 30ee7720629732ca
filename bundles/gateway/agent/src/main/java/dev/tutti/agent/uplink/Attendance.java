package dev.tutti.agent.uplink;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.platform.Platform;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Beacon;
import dev.tutti.protocol.document.Presence;
import dev.tutti.protocol.transport.Backoff;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps the instance's presence true on the broker, and notices a clone that runs under the same name. */
public final class Attendance {
    private static final long PROBE_EVERY = 60_000;
    private static final String CLONED = "another gateway is running with the same credentials, as happens when a disk"
            + " is cloned; stop one of them, and enrol it anew";

    private static final String BEHIND =
            "it has not been given its address's newest key; an admin mends that with" + " `tutti org publish`";

    private final Uplink uplink;
    private final Platform platform;

    private final String run;
    private final Backoff patience;

    private volatile Map<String, String> facts;
    private volatile @Nullable Stamp willStamp;
    private @Nullable Message presence;
    private long reassertAt = Platform.NEVER;
    private long probeAt = Platform.NEVER;
    private boolean heard;
    private String trouble = "";
    private @Nullable String sealedTo;
    private boolean cloned;
    private boolean cloneAnswered;

    public Attendance(Uplink uplink, Platform platform) {
        this.uplink = uplink;
        this.platform = platform;
        facts = platform.facts().steady();
        run = platform.newName();
        patience = new Backoff(Duration.ofSeconds(1), Duration.ofHours(1), platform.random());
    }

    /** The will for the next connection. Called on the link's thread. */
    public Message will() {
        Letter letter = letter(false, "");
        willStamp = letter.stamp();
        return uplink.retained(letter);
    }

    public void connected() {
        heard = false;
        patience.reset();
        announce();
        uplink.subscribe(List.of(requireNonNull(presence).topic()));
        probe(false);
    }

    /** The keys have changed. */
    public void reconsider() {
        if (uplink.connection() != null && !(trouble().equals(trouble) && Objects.equals(sealedTo, operatorsKey()))) {
            announce();
        }
    }

    public void disconnected() {
        heard = false;
    }

    /** Is not heard again until all that it has sent so far has reached the broker. */
    public void askForEcho() {
        heard = false;
        if (presence != null) {
            uplink.publish(presence);
        }
    }

    /** Whether this connection has carried the instance's presence to the broker, and back. */
    public boolean isHeard() {
        return heard && uplink.connection() != null;
    }

    /** Replaces the facts that other bundles have supplied. */
    public void supply(Map<String, String> theirs) {
        platform.facts().supply(theirs);
    }

    private void describe() {

        Map<String, String> all = platform.facts().steady();
        if (!all.equals(facts)) {
            facts = all;
            if (uplink.connection() != null) {
                announce();
            }
        }
    }

    /**
     * Returns whether the message is on this instance's own presence topic. The will of a connection that died
     * unnoticed can land there long after its successor has said that it is online.
     */
    public boolean overhear(Message message) {
        if (presence == null || !presence.topic().equals(message.topic())) {
            return false;
        } else if (Arrays.equals(presence.payload(), message.payload())) {
            // It may be a late repeat, and so does not show that a will before it has been replaced.
            heard = true;
            uplink.catchUp();
        } else if (reassertAt == Platform.NEVER) {
            reassertAt = platform.now() + patience.next().toMillis();
        }
        return true;
    }

    public void hear(Letter letter) throws IOException {
        Beacon beacon = letter.read(Beacon.class);
        if (letter.topic().from().address().isOperators()) {
            uplink.publish(requireNonNull(presence));
        } else if (letter.topic().from().equals(uplink.self()) && !beacon.run().equals(run)) {
            cloneAnswered = true;
            if (!beacon.answer()) {
                probe(true);
            }
            if (!cloned) {
                platform.log(CLONED);
                cloned = true;
                probeAt = platform.now() + PROBE_EVERY;
                announce();
            }
        }
    }

    /** Returns when it next has something to do. */
    public long turn() {
        describe();
        if (platform.now() >= reassertAt) {
            reassertAt = Platform.NEVER;
            uplink.publish(requireNonNull(presence));
        }
        if (platform.now() >= probeAt) {
            cloned = cloneAnswered;
            cloneAnswered = false;
            probeAt = cloned ? platform.now() + PROBE_EVERY : Platform.NEVER;
            if (cloned) {
                probe(false);
            } else {
                announce();
            }
        }
        return Math.min(reassertAt, probeAt);
    }

    /** Presence shares its will's stamp: of the two, readers take the one that the broker gave them last. */
    private void announce() {
        trouble = trouble();
        sealedTo = operatorsKey();
        Letter online = letter(true, trouble);
        Stamp stamp = Objects.requireNonNullElse(willStamp, online.stamp());
        presence = uplink.retained(new Letter(online.topic(), stamp, online.body()));
        uplink.publish(presence);
    }

    private void probe(boolean answer) {
        Instance self = uplink.self();
        Letter letter =
                uplink.letter(self.address(), self.name(), Topic.Kind.BEACON, Presence.KEY, new Beacon(run, answer));
        uplink.publish(uplink.keyring().passing(letter, uplink.keyring().ownKey()));
    }

    private @Nullable String operatorsKey() {
        return uplink.keyring().keyOf(uplink.self().address().operators());
    }

    String trouble() {
        return cloned ? CLONED : uplink.keyring().isBehind() ? BEHIND : "";
    }

    private Letter letter(boolean online, String wrong) {

        var document = new Presence(online, uplink.keyring().ownKey(), facts, wrong);
        return uplink.letter(
                uplink.self().address().operators(), Instance.ALL, Topic.Kind.PRESENCE, Presence.KEY, document);
    }
}
