package dev.tutti.installer.internal;

import dev.tutti.agent.control.Control;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;

/** Brings the agent to rest for a trial. */
record Pause(Control control, OperationContext operation) {
    interface Handover {
        void begin() throws IOException;
    }

    /** Never returns: the installer stops, and this operation runs again after the change, or after going back. */
    void take(String why, Handover handover) throws OperationFailedException, IOException, InterruptedException {
        awaitConnection();
        try {
            Notes.add(operation, why);
            if (!control.drain(operation.timeLeft())) {
                throw new OperationFailedException("other operations were still running when its time was up");
            }
            handover.begin();
        } catch (OperationFailedException | IOException | InterruptedException e) {
            control.resume();
            throw e;
        }
        Thread.sleep(Long.MAX_VALUE);
    }

    void awaitConnection() throws OperationFailedException, IOException, InterruptedException {
        if (!control.awaitConnection(operation.timeLeft())) {
            throw new OperationFailedException(
                    "it takes a connection to the broker to try this change, and there is none");
        }
    }
}
