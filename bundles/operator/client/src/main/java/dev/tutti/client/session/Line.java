package dev.tutti.client.session;

import dev.tutti.protocol.transport.LinkEvent;
import java.io.Closeable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The network and the clock as a blocking caller sees them, so that a simulation can stand in for both. */
public interface Line extends AutoCloseable {
    /** Waits up to so long for an event. Null if there was none, or after a {@link #nudge}. */
    @Nullable
    LinkEvent next(long millis) throws InterruptedException;

    /** Ends a wait early. Safe to call from any thread. */
    void nudge();

    /** For a long computation. Until this is closed, the caller leaves the session alone, and others that share it go on. */
    default Closeable stepAside() {
        return () -> {};
    }

    /** Never goes back. */
    long millis();

    Instant date();

    @Override
    void close();
}
