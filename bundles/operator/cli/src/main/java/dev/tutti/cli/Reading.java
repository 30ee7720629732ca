package dev.tutti.cli;

import dev.tutti.client.deployment.Audience;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that only looks at a deployment. */
abstract class Reading extends Action {
    @Option(
            names = "--instance",
            paramLabel = "INSTANCE",
            description = "Only this agent or instance, such as store/2.")
    @Nullable
    String instance;

    Audience audience() {
        return new Audience(instance, false);
    }
}
