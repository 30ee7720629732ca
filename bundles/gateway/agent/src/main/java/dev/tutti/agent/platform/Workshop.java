package dev.tutti.agent.platform;

import dev.tutti.agent.operation.JobTools;
import dev.tutti.agent.secret.Mask;
import dev.tutti.agent.secret.Secrets;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.Job;
import dev.tutti.planner.reconcile.Outcome;
import dev.tutti.planner.reconcile.Readout;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Runs jobs beside the agent's thread. */
public interface Workshop {
    /**
     * A job, and where to run it.
     *
     * @param model the unpacked subgraph that the job's files are in, but for those on the shelf
     */
    record Order(DeploymentId deployment, Job job, Path model, Shelf shelf, NodeFolder folder, Secrets secrets) {
        public Path pathOf(Artifact artifact) {
            return artifact.url() == null ? model.resolve(artifact.file()) : shelf.fileOf(artifact);
        }

        /** The variables that say where it runs. */
        public Map<String, String> names(Instance self) {
            Map<String, String> names = new LinkedHashMap<>();
            names.put("TUTTI_DEPLOYMENT", deployment.nameIn(self.address().organisation()));
            names.put("TUTTI_NODE", job.unit().node());
            names.put("TUTTI_AGENT", self.address().toString());
            names.put("TUTTI_INSTANCE", self.name());
            return names;
        }
    }

    boolean canRun(Type artifact);

    /** Throws if a revision needs what its owner may not use here. The message says which setting would allow it. */
    default void checkGranted(String owner, Blueprint revision) throws NotGrantedException {}

    /** For commands that belong to no deployment. */
    default JobTools jobTools() throws IOException {
        throw new IOException("this agent cannot run commands");
    }

    /** Looks after the log of a node that may have been running since before the agent started. */
    void lookAfter(NodeFolder folder, Mask mask);

    /**
     * Starts a job, and returns what cancels it.
     *
     * @param done called once, later, on the agent's thread
     */
    Runnable start(Order order, Consumer<Outcome> done);

    /** The same for a feed, which takes the place of its node's earlier one. Its readouts come on the agent's thread. */
    default Runnable feed(Order order, Consumer<Readout> readouts, Consumer<Outcome> done) {
        return start(order, done);
    }
}
