package dev.tutti.cli;

import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "deploy",
        description = "Deploy or update a model, and follow its progress.",
        footer = {
            "  tutti deploy service.yaml --name app --input port=8080",
            "  tutti deploy till.yaml --name tills --instance-inputs stores.csv"
        })
final class DeployCommand extends Revising {
    @Mixin
    ModelOptions model;

    @Option(
            names = "--name",
            paramLabel = "ID",
            required = true,
            description = "The deployment. An input that an update leaves out keeps its value.")
    String id;

    @Mixin
    ModelOptions.Splitting splitting;

    @Mixin
    ModelOptions.ByInstance byInstance;

    @Override
    public Integer call() throws IOException, InterruptedException, InvalidModelException {

        try (Operator operator = dial()) {
            Deployment deployment = operator.deployment(id);
            try (var ahead = new ModelAhead(model, byInstance, deployment, terminal())) {
                return conclude(
                        deployment, deployment.deploy(ahead, splitting.agent, splitting.strategy, this::confirm));
            }
        }
    }
}
