package dev.tutti.tosca.model;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An implemented operation.
 *
 * @param inputs its own and its interface's
 * @param outputs the attribute that each output sets
 */
public record Operation(
        Artifact primary,
        List<Artifact> dependencies,
        @Nullable Duration timeout,
        Map<String, Expression> inputs,
        Map<String, Slot> outputs,
        Position position) {
    public Operation with(Map<String, Expression> otherInputs) {
        return new Operation(primary, dependencies, timeout, otherInputs, outputs, position);
    }
}
