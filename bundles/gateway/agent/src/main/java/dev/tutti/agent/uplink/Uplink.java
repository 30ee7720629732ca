package dev.tutti.agent.uplink;

import dev.tutti.agent.journal.Incarnation;
import dev.tutti.identity.Address;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Envelopes;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Sends as this instance. Nothing is queued while there is no connection: all that is sent is state, and is sent
 * again on the next one.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failure ends the connection.
public final class Uplink {
    private final Credentials credentials;
    private final Instance self;
    private final Envelopes envelopes;
    private final Incarnation incarnation;
    private final AtomicLong sent = new AtomicLong();
    private @Nullable Connection connection;

    public Uplink(Credentials credentials, Envelopes envelopes, Incarnation incarnation) {
        this.credentials = credentials;
        this.self = credentials.instance();
        this.envelopes = envelopes;
        this.incarnation = incarnation;
    }

    public Instance self() {
        return self;
    }

    public Credentials credentials() {
        return credentials;
    }

    public Envelopes envelopes() {
        return envelopes;
    }

    public String incarnation() {
        return incarnation.name();
    }

    public @Nullable Connection connection() {
        return connection;
    }

    public void use(@Nullable Connection current) {
        connection = current;
    }

    /** A letter that is newer than all before it. Safe to call from any thread. */
    public Letter letter(Address to, String toInstance, Topic.Kind kind, String key, Record document) {
        return new Letter(
                new Topic(to, toInstance, self, kind, key), incarnation.stamp(sent.incrementAndGet()), document);
    }

    public void publish(Message message) {
        if (connection != null) {
            connection.publish(message);
        }
    }

    public void subscribe(String... filters) {
        if (connection != null) {
            connection.subscribe(List.of(filters));
        }
    }
}
