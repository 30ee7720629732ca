package dev.tutti.cli;

import dev.tutti.client.RefusedException;
import dev.tutti.client.rollout.Pacing;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The Rollout and AllOrNothing policies, for a command that has no model to write them in. */
final class RolloutOptions {
    @Option(names = "--canary", paramLabel = "SIZE", description = "Go in waves, so many instances first. Default: 1.")
    @Nullable
    String canary;

    @Option(
            names = "--waves",
            paramLabel = "SIZE",
            split = ",",
            description = "Go in waves of these sizes, such as 10%%,50; the last repeats. Default: 25%%.")
    List<String> waves = new ArrayList<>();

    @Option(
            names = "--healthy-for",
            paramLabel = "SECONDS",
            description = "Go in waves, each of which must be healthy for so long. Default: 30.")
    @Nullable
    Integer healthyFor;

    @Option(
            names = "--failure-budget",
            paramLabel = "SIZE",
            description = "Go in waves, and roll all back when more than so many fail. Default: 0.")
    @Nullable
    String budget;

    @Option(
            names = "--window",
            paramLabel = "TIMES",
            description = "When each gateway may make the change, such as 'Mon-Fri 22:00-02:00'.")
    @Nullable
    String window;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "That of the window. Default: each gateway's own.")
    @Nullable
    String zone;

    @Option(names = "--all-or-nothing", description = "Have all instances confirm first, and all go back if one fails.")
    boolean allOrNothing;

    /** As lines of a model's topology. */
    String policies() throws RefusedException {
        return new Pacing(canary, waves, healthyFor, budget, window, zone, allOrNothing).policies();
    }
}
