package dev.tutti.cli;

import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "undeploy",
        description = "Stop and delete a deployment's nodes, in reverse order.",
        footer = "  tutti undeploy app --yes")
final class UndeployCommand extends Revising {
    static final String FORCE =
            "Do not wait for dependants on offline agents, and go past a stop or delete that fails.";

    @Parameters(paramLabel = "ID", description = "The deployment.")
    String id;

    @Option(names = "--force", description = FORCE)
    boolean force;

    @Override
    public Integer call() throws IOException, InterruptedException, InvalidModelException {
        try (Operator operator = dial()) {
            Deployment deployment = operator.deployment(id);
            return conclude(deployment, deployment.undeploy(force, this::confirm));
        }
    }
}
