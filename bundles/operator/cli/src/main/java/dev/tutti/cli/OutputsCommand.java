package dev.tutti.cli;

import static java.util.Objects.requireNonNull;

import dev.tutti.cli.print.StatusText;
import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "outputs", description = "Show a deployment's outputs.", footer = "  tutti outputs app --json")
final class OutputsCommand extends Reading {
    @Parameters(paramLabel = "ID", description = "The deployment.")
    String id;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Operator operator = dial()) {
            Deployment deployment = operator.deployment(id);
            DeploymentStatus status = deployment.status(audience());
            if (status.state() != DeploymentStatus.State.DEPLOYED) {
                terminal().note(StatusText.headline(status) + ", so its outputs may be missing or not hold.");
            }
            Map<String, Value> outputs = deployment.outputs(audience());
            return print(() -> requireNonNull(new Value.Entries(outputs).plain()), () -> Texts.outputs(outputs));
        }
    }
}
