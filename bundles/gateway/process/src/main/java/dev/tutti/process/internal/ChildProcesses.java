package dev.tutti.process.internal;

import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.process.Processes;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/** Runs the commands that an operation waits for. */
@Component
public final class ChildProcesses implements Processes {
    @Override
    public Map<String, String> run(List<String> command, OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        try {
            Launch launch = Launch.of(command, operation.environment(), operation);
            return finish(Run.start(launch, operation.stateFolder()), operation);
        } catch (ClosedByInterruptException e) {
            throw Failures.interrupted(e);
        }
    }

    @Override
    public void endAll(Map<String, String> variables) throws IOException {
        for (Session session : Session.allWith(variables)) {
            session.end();
        }
    }

    private static Map<String, String> finish(Run run, OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        try {
            if (!run.awaitExit(operation.timeLeft())) {
                throw new OperationFailedException(Failures.timedOut(operation.timeout()));
            }
        } catch (OperationFailedException | InterruptedException e) {
            run.end();
            throw e;
        }
        try {
            run.checkExitCode();
            return Outputs.all(run.outputsFile());
        } finally {
            run.forget();
        }
    }
}
