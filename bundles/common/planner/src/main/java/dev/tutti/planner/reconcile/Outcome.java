package dev.tutti.planner.reconcile;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a job ended. */
public sealed interface Outcome {
    /** Why it has not succeeded, or null. */
    default @Nullable String failure() {
        return this instanceof Failed failed
                ? failed.message()
                : this instanceof Cancelled ? "it was cancelled, to make way for a newer revision" : null;
    }

    /** The outputs are text, by name. */
    record Succeeded(Map<String, String> outputs) implements Outcome {}

    /** The output is the last lines that it wrote. */
    record Failed(String message, @Nullable Integer exitCode, String output) implements Outcome {}

    /** It was ended on request, and counts as not run. */
    record Cancelled() implements Outcome {}
}
