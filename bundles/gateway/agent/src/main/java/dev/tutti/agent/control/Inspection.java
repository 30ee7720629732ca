package dev.tutti.agent.control;

import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Shows what the agent is doing. Any thread but the agent's may call. It throws if the agent is too busy to say. */
@ProviderType
public interface Inspection {
    /**
     * The agent at one moment.
     *
     * @param link "connected", or why not
     * @param linkAge for how long it has been connected, or not
     * @param dropped how many messages it has found unsound since it started
     */
    record View(
            String instance,
            Map<String, String> facts,
            boolean connected,
            String link,
            Duration linkAge,
            long dropped,
            List<Deployment> deployments) {}

    /**
     * One deployment. One that has been undeployed has no units.
     *
     * @param newest the number of the newest revision that has been heard of
     * @param followed that of the one being run, which is another while the newest is fetched, or after a setback
     * @param setback the failure that it has rolled back from
     * @param trouble what is wrong with it as a whole, or nothing
     */
    record Deployment(
            String id, int newest, int followed, @Nullable Failure setback, String trouble, List<Status> units) {}

    View view() throws IOException, InterruptedException;

    /** One node's log, which is read only when it is asked for. */
    @ProviderType
    interface Log {
        String tail(int lines) throws IOException;
    }

    /** By node. */
    SortedMap<String, Log> logs(String deployment) throws IOException, InterruptedException;
}
