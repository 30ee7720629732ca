package dev.tutti.api.operation;

import java.io.IOException;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/** Runs operations. A bundle that is itself an operation's implementation registers one as a service. */
@ConsumerType
public interface Implementation {
    /**
     * Runs one operation and blocks until it has ended. Called from several threads at once, but never twice at
     * once for one state folder: only a notification runs beside its node's other operations.
     * An operation that a crash cut short is run again with the same work folder.
     *
     * @return the outputs by name, as text; lists and maps as JSON
     * @throws InterruptedException when the operation was cancelled or the agent is stopping, once whatever the
     *     operation started has ended
     */
    Map<String, String> execute(OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException;
}
