package dev.tutti.cli;

import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rollback",
        description = "Deploy an earlier revision's model and inputs again, as a new revision.",
        footer = "  tutti rollback app --to 3")
final class RollbackCommand extends Revising {
    @Parameters(paramLabel = "ID", description = "The deployment.")
    String id;

    @Option(
            names = "--to",
            paramLabel = "REVISION",
            description = "Default: the last one that differs from the current one.")
    @Nullable
    Integer to;

    @Override
    public Integer call() throws IOException, InterruptedException, InvalidModelException {
        try (Operator operator = dial()) {
            Deployment deployment = operator.deployment(id);
            return conclude(deployment, deployment.rollback(to, this::confirm));
        }
    }
}
