package dev.tutti.cli;

import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "retry",
        description = "Run again the operations that have failed or are stuck.",
        footer = "  tutti retry app")
final class RetryCommand extends Revising {
    @Parameters(paramLabel = "ID", description = "The deployment.")
    String id;

    @Option(names = "--force", description = UndeployCommand.FORCE)
    boolean force;

    @Override
    public Integer call() throws IOException, InterruptedException, InvalidModelException {
        try (Operator operator = dial()) {
            Deployment deployment = operator.deployment(id);
            return conclude(deployment, deployment.retry(force));
        }
    }
}
