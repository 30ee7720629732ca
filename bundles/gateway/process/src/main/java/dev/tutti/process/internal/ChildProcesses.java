package dev.tutti.process.internal;

import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.process.Processes;
import dev.tutti.api.process.Tool;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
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
    public Tool.Exit call(Tool tool, OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        try (Streams streams = new Streams(tool, operation.stateFolder())) {
            Launch launch = Launch.of(tool.words(), tool.environment(), operation);
            Run run = Run.start(launch, operation.stateFolder(), streams::connect);
            await(
                    run,
                    tool.timeout().orElse(operation.timeLeft()),
                    tool.timeout().orElse(operation.timeout()));
            run.forget();
            return streams.exit(run.child().orElseThrow().exitValue());
        } catch (ClosedByInterruptException e) {
            throw Failures.interrupted(e);
        }
    }

    @Override
    public void launch(List<String> command, Map<String, String> variables, OperationContext operation)
            throws OperationFailedException {
        Launch.of(command, variables, operation).spawn(Path.of("/dev/null"), builder -> {});
    }

    @Override
    public Map<String, String> outputsIn(Path file) throws OperationFailedException, IOException {
        return Outputs.all(file);
    }

    @Override
    public boolean anyRunning(Map<String, String> variables) {
        return !Session.allWith(variables, ChildProcesses::isOwn).isEmpty();
    }

    @Override
    public void endAll(Map<String, String> variables) throws IOException {
        endAll(variables, ChildProcesses::isOwn);
    }

    @Override
    public void endAll(Map<String, String> variables, IntPredicate users) throws IOException {
        for (Session session : Session.allWith(variables, users)) {
            session.end();
        }
    }

    private static boolean isOwn(int uid) {
        return ProcessStatus.of(ProcessHandle.current().pid()).orElseThrow().belongsTo(own -> own == uid);
    }

    private static Map<String, String> finish(Run run, OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        await(run, operation.timeLeft(), operation.timeout());
        try {
            run.checkExitCode();
            return Outputs.all(run.outputsFile());
        } finally {
            run.forget();
        }
    }

    private static void await(Run run, Duration left, Duration timeout)
            throws OperationFailedException, IOException, InterruptedException {
        try {
            if (!run.awaitExit(left)) {
                throw new OperationFailedException(Failures.timedOut(timeout));
            }
        } catch (OperationFailedException | InterruptedException e) {
            run.end();
            throw e;
        }
    }
}
