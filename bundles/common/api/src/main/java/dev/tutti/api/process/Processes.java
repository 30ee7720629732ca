package dev.tutti.api.process;

import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.osgi.annotation.versioning.ProviderType;

/** Runs commands for executors, each as its operation's {@link OperationContext#user user}. Safe to call from several threads. */
@ProviderType
public interface Processes {
    /**
     * Runs a command in a process group of its own, with no shell in between, and blocks until it exits. It runs in
     * the operation's work folder with the operation's environment, and appends to its log. What it leaves running
     * is not waited for. At the operation's timeout, or on an interrupt, the whole group is asked to end and then
     * killed. So is an earlier run that a crash of the agent left behind, before this one starts.
     *
     * @return the lines {@code NAME=value} that the command wrote to the file {@code $TUTTI_OUTPUTS}
     * @throws OperationFailedException if it cannot start, exits with a code other than 0, or times out
     */
    Map<String, String> run(List<String> command, OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException;

    /**
     * Runs a tool in the same way, and leaves its exit code for the caller to judge.
     *
     * @throws OperationFailedException if it cannot start, or times out
     */
    Tool.Exit call(Tool tool, OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException;

    /**
     * Starts a command that appends to the operation's log, and leaves it to itself: it outlives the operation and the
     * agent. It gets these variables in place of the operation's, and can be found again by them.
     */
    void launch(List<String> command, Map<String, String> variables, OperationContext operation)
            throws OperationFailedException;

    /** Reads a file as {@link #run} reads {@code $TUTTI_OUTPUTS}. */
    Map<String, String> outputsIn(Path file) throws OperationFailedException, IOException;

    /** Whether {@link #endAll} would find anything to end. */
    boolean anyRunning(Map<String, String> variables);

    /**
     * Ends every process of the agent's user whose environment has all these variables, and all others in its session: first politely,
     * then by force. Blocks until they have gone.
     */
    void endAll(Map<String, String> variables) throws IOException;

    /** The same for the processes of some users, by real uid. Any process can give itself any variables. */
    void endAll(Map<String, String> variables, IntPredicate users) throws IOException;
}
