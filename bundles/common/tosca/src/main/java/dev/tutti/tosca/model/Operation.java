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
 * @param host the end of its relationship at which it has to run (Simple Profile 1.3 section 3.6.16)
 */
public record Operation(
        Artifact primary,
        List<Artifact> dependencies,
        @Nullable Duration timeout,
        Map<String, Expression> inputs,
        Map<String, Slot> outputs,
        Host host,
        Position position) {
    /** Where an operation has to run. */
    public enum Host {
        ANY,
        SOURCE,
        TARGET
    }

    public Operation(
            Artifact primary,
            List<Artifact> dependencies,
            @Nullable Duration timeout,
            Map<String, Expression> inputs,
            Map<String, Slot> outputs,
            Position position) {
        this(primary, dependencies, timeout, inputs, outputs, Host.ANY, position);
    }

    public Operation with(Map<String, Expression> otherInputs) {
        return new Operation(primary, dependencies, timeout, otherInputs, outputs, host, position);
    }
}
