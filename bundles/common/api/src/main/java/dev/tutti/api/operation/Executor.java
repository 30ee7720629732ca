package dev.tutti.api.operation;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/** Runs the artifacts of some types. Register one as a service; it may come and go while the agent runs. */
@ConsumerType
public interface Executor {
    /** The TOSCA artifact types that this runs. It also gets those derived from them that have no nearer executor. */
    Set<String> artifactTypes();

    /**
     * Runs one operation and blocks until it has ended. Called from several threads at once, but never twice at
     * once for one node. An operation that a crash cut short is run again with the same work folder.
     *
     * @return the outputs by name, as text; lists and maps as JSON
     * @throws InterruptedException when the operation was cancelled or the agent is stopping, once whatever the
     *     operation started has ended
     */
    Map<String, String> execute(OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException;
}
