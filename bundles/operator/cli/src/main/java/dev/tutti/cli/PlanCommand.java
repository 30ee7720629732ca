package dev.tutti.cli;

import dev.tutti.cli.print.PlanText;
import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.summary.Shapes;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        description = "Show what a deploy would change on each agent, and who learns which value.",
        footer = "  tutti plan service.yaml --name app --input port=8081")
final class PlanCommand extends Action {
    @Mixin
    ModelOptions model;

    @Option(names = "--name", paramLabel = "ID", required = true, description = "The deployment.")
    String id;

    @Mixin
    ModelOptions.Splitting splitting;

    @Override
    public Integer call() throws IOException, InterruptedException, InvalidModelException {

        try (Operator operator = dial()) {
            Deployment deployment = operator.deployment(id);
            try (var ahead = new ModelAhead(model, deployment, terminal())) {
                Proposal proposal = deployment.deploy(ahead, splitting.agent, splitting.strategy, any -> false);
                if (!proposal.caveat().isEmpty()) {
                    terminal().note("warning: " + proposal.caveat());
                }
                String organisation = operator.session().self().address().organisation();
                print(() -> Shapes.of(id, organisation, proposal), () -> PlanText.of(id, proposal));
                proposal.checkAllowed();
                return Tutti.DONE;
            }
        }
    }
}
