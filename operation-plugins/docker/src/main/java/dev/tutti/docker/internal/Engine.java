package dev.tutti.docker.internal;

import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.process.Processes;
import dev.tutti.api.process.Tool;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The engine's client, for the length of one operation. */
record Engine(Client client, Processes processes, OperationContext operation) {
    private static final int LONGEST_COMPLAINT = 600;

    Engine with(Map<String, String> variables) {
        return new Engine(client.with(variables), processes, operation);
    }

    Tool tool(List<String> arguments) {
        return new Tool(
                Stream.concat(Stream.of(client.program()), arguments.stream()).toList(), client.variables());
    }

    Tool tool(String... arguments) {
        return tool(List.of(arguments));
    }

    /** For a command that may fail. */
    Tool.Exit attempt(Tool tool) throws OperationFailedException, IOException, InterruptedException {
        return processes.call(tool, operation);
    }

    /** What it prints; or a failure, in the engine's words. */
    String run(Tool tool) throws OperationFailedException, IOException, InterruptedException {
        Tool.Exit exit = attempt(tool);
        if (exit.code() != 0) {
            String complaint = exit.err().strip();
            throw new OperationFailedException(tool.words().get(0) + " failed: "
                    + (complaint.isEmpty()
                            ? "exit code " + exit.code()
                            : complaint.substring(Math.max(0, complaint.length() - LONGEST_COMPLAINT))));
        }
        return exit.out().strip();
    }

    String run(String... arguments) throws OperationFailedException, IOException, InterruptedException {
        return run(tool(arguments));
    }

    /** The ids of the containers that have a label, given as {@code name=value}. */
    List<String> labelled(String label) throws OperationFailedException, IOException, InterruptedException {
        return run("ps", "--all", "--quiet", "--no-trunc", "--filter", "label=" + label)
                .lines()
                .toList();
    }

    void pause(Duration time, String awaited) throws OperationFailedException, InterruptedException {
        // The margin keeps the last look from timing out with a message that says less.
        if (operation.timeLeft().compareTo(time.plusSeconds(1)) < 0) {
            throw new OperationFailedException("timed out waiting for " + awaited);
        }
        Thread.sleep(time.toMillis());
    }
}
