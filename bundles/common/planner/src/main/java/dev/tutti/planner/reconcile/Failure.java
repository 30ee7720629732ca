package dev.tutti.planner.reconcile;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An operation that did not succeed.
 *
 * @param output the last lines that it wrote
 * @param attempt it is not run again while the course keeps this {@link Course#attempt}; 0 if the agent keeps trying
 */
public record Failure(
        String node, String operation, @Nullable Integer exitCode, String message, String output, long attempt) {

    public Failure {
        Stream.of(node, operation, message, output).forEach(Objects::requireNonNull);
    }

    /** Stands for the cause of going back where nothing has failed, since the revision has been aborted. */
    static final Failure RECALL = new Failure("", "", null, "the revision was aborted", "", 0);

    public boolean isRecall() {
        return node.isEmpty();
    }

    /** The same failure, as one of an attempt that is over. */
    Failure overtaken() {
        return new Failure(node, operation, exitCode, message, output, -1);
    }
}
