package dev.tutti.agent.control;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/** What it takes to change the agent's bundles while it works. Bundles are given by id. Any thread may call. */
@ProviderType
public interface Control {
    /** Gives the bundle's services no new work. What they have begun goes on. */
    void withhold(long bundle);

    /** Undoes {@link #withhold}. Of two bundles that can do the same, the one that was installed later gets the work. */
    void offer(long bundle);

    /** Completes once the bundle's services have no work. It may complete on any thread. */
    CompletableFuture<Void> whenIdle(long bundle);

    /**
     * Starts no more operations, but for those that install plugins, and waits until the others have ended and
     * their results have been sent. Returns whether they ended within so long. From then on, an operation whose executor
     * goes is interrupted, and runs again after {@link #resume}.
     */
    boolean drain(Duration patience) throws IOException, InterruptedException;

    /** Undoes {@link #drain}. */
    void resume();

    /** Waits until a message has been to the broker and back on the present connection, and returns whether one has. */
    boolean awaitConnection(Duration patience) throws IOException, InterruptedException;

    /** Replaces the facts that this has been given before. */
    void supplyFacts(Map<String, String> facts);
}
