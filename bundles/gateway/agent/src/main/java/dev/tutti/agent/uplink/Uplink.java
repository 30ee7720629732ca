package dev.tutti.agent.uplink;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.journal.Incarnation;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Keyring;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends as this instance. Nothing is queued while there is no connection: all that is sent is state, and is sent
 * again on the next one.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failure ends the connection.
public final class Uplink {
    private final Keyring keyring;

    private final AtomicLong sent = new AtomicLong();
    private final Map<String, String> unsent = new TreeMap<>();
    private volatile Incarnation incarnation;
    private @Nullable Connection connection;
    private boolean caughtUp;

    public Uplink(Keyring keyring, Incarnation incarnation) {
        this.keyring = keyring;
        this.incarnation = incarnation;
    }

    public Instance self() {
        return keyring.self();
    }

    public Keyring keyring() {
        return keyring;
    }

    public String incarnation() {
        return incarnation.name();
    }

    Incarnation life() {
        return incarnation;
    }

    void live(Incarnation next) {
        incarnation = next;
    }

    public @Nullable Connection connection() {
        return connection;
    }

    public void use(@Nullable Connection current) {
        connection = current;
        caughtUp = false;
    }

    /** Whether the broker has sent all that it keeps for the subscriptions with which this connection began. */
    boolean isCaughtUp() {
        return caughtUp;
    }

    void catchUp() {
        caughtUp = connection != null;
    }

    /** A letter that is newer than all before it. Safe to call from any thread. */
    public Letter letter(Address to, String toInstance, Topic.Kind kind, String key, Record document) {
        return new Letter(
                new Topic(to, toInstance, self(), kind, key), incarnation.stamp(sent.incrementAndGet()), document);
    }

    /** Seals a letter to its whole address, whose key must be known, for the broker to keep. */
    public Message retained(Letter letter) {
        return keyring.retained(letter, keyOf(letter.topic().to()));
    }

    public void state(Letter letter) {
        send(letter, () -> retained(letter));
    }

    /** Tells those of an address who are listening now. */
    public void tell(Letter letter) {
        send(letter, () -> keyring.passing(letter, keyOf(letter.topic().to())));
    }

    /** Tells the one instance whose own key this is. */
    public void confide(Letter letter, String key) {
        send(letter, () -> keyring.passing(letter, key));
    }

    /** The recipient's organisation chooses its key, and may have published one that nothing can be sealed to. */
    private void send(Letter letter, Supplier<Message> sealed) {
        try {
            publish(sealed.get());
        } catch (IllegalArgumentException e) {
            unsent.put(letter.topic().toString(), String.valueOf(e.getMessage()));
        }
    }

    /** Why letters could not be sent, by topic. */
    public Map<String, String> drainUnsent() {
        var drained = new TreeMap<>(unsent);
        unsent.clear();
        return drained;
    }

    private String keyOf(Address address) {
        return requireNonNull(keyring.keyOf(address));
    }

    /** One that has been revoked keeps quiet, since its topics may be its replacement's by now. */
    public void publish(Message message) {
        if (connection != null && !keyring.isRevoked()) {
            connection.publish(message);
        }
    }

    public void subscribe(List<String> filters) {
        if (connection != null) {
            connection.subscribe(filters);
        }
    }

    /** Has the broker send again what it keeps for filters that wider ones cover. */
    public void fetch(List<String> filters) {
        if (connection != null && !filters.isEmpty()) {
            connection.subscribe(filters);
            connection.unsubscribe(filters);
        }
    }
}
