package dev.tutti.planner.reconcile;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a job ended. */
public sealed interface Outcome {
    /** The outputs are text, by name. */
    record Succeeded(Map<String, String> outputs) implements Outcome {}

    /** The output is the last lines that it wrote. */
    record Failed(String message, @Nullable Integer exitCode, String output) implements Outcome {}

    /** It was ended on request, and counts as not run. */
    record Cancelled() implements Outcome {}
}
