package dev.tutti.protocol.transport;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One connection to a broker. Calls never block, reach the broker in the order they were made, and use QoS 1. Each
 * result completes when the broker has agreed, and fails with an {@link IOException} if the connection ends first. A
 * refusal by the broker also ends the connection, so that a caller who ignores results misses nothing in silence.
 */
public interface Connection extends AutoCloseable {
    /** A retained message that is still waiting to be sent gives way to a newer one on the same topic. */
    CompletableFuture<Void> publish(Message message);

    CompletableFuture<Void> subscribe(List<String> filters);

    CompletableFuture<Void> unsubscribe(List<String> filters);

    /** Ends the connection promptly, even on a dead link. */
    @Override
    void close();
}
