package dev.tutti.api.operation;

import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/** Runs the artifacts of some types. Register one as a service; it may come and go while the agent runs. */
@ConsumerType
public interface Executor extends Implementation {
    /**
     * The TOSCA artifact types that this runs, asked once. It also gets those derived from them that have no nearer
     * executor.
     */
    Set<String> artifactTypes();

    /** How far a model gets through this executor, asked once. */
    default Reach reach() {
        return Reach.AGENT;
    }
}
