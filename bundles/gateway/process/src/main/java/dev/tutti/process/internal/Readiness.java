package dev.tutti.process.internal;

import static java.util.stream.Collectors.joining;

import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** When a long-lived command counts as started. */
final class Readiness {
    /** Long enough to catch a command that refuses its arguments, short enough not to slow a deployment. */
    private static final Duration FIRST_MOMENTS = Duration.ofMillis(200);

    private static final Duration POLL = Duration.ofMillis(10);

    private Readiness() {}

    /** Waits until it has written the given outputs or, with none to wait for, has got through its first moments. */
    static Map<String, String> await(Run run, Set<String> outputs, Duration timeout)
            throws OperationFailedException, IOException, InterruptedException {
        if (outputs.isEmpty()) {
            if (run.awaitExit(FIRST_MOMENTS)) {
                run.checkExitCode();
            }
            return Map.of();
        }
        long start = System.nanoTime();
        while (true) {
            boolean exited = run.awaitExit(POLL);
            if (exited) {
                run.checkExitCode();
            }
            Map<String, String> written = Outputs.ofCompleteLines(run.outputsFile());
            if (written.keySet().containsAll(outputs)) {
                return written;
            }
            if (exited || timeout.minusNanos(System.nanoTime() - start).isNegative()) {
                String missing = outputs.stream()
                        .filter(name -> !written.containsKey(name))
                        .sorted()
                        .collect(joining(", "));
                throw new OperationFailedException("the process " + (exited ? "exited" : Failures.timedOut(timeout))
                        + " before it wrote " + missing + " to $TUTTI_OUTPUTS");
            }
        }
    }
}
