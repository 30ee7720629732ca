package dev.tutti.cli;

import dev.tutti.cli.print.Shapes;
import dev.tutti.cli.print.StatusText;
import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.DeploymentStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "Show the nodes of one deployment, or list all deployments.",
        footer = "  tutti status app")
final class StatusCommand extends Reading {
    @Parameters(paramLabel = "ID", arity = "0..1", description = "The deployment.")
    @Nullable
    String id;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Operator operator = dial()) {
            if (id != null) {
                DeploymentStatus status = operator.deployment(id).status(audience());
                return print(() -> Shapes.of(status), () -> StatusText.of(status));
            }
            List<Deployment> deployments = new ArrayList<>();
            for (String each : operator.deploymentIds()) {
                deployments.add(operator.deployment(each));
            }
            List<DeploymentStatus> all = new ArrayList<>();
            for (Deployment deployment : deployments) {
                all.add(deployment.status(Audience.USUAL));
            }
            return print(() -> all.stream().map(Shapes::of).toList(), () -> StatusText.overview(all));
        }
    }
}
