package dev.tutti.cli;

import dev.tutti.client.Operator;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "wait",
        description = "Follow a deployment, and end as deploy would have.",
        footer = "  tutti wait app --timeout 600")
final class WaitCommand extends Following {
    @Parameters(paramLabel = "ID", description = "The deployment.")
    String id;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Operator operator = dial()) {
            operator.session().bePatient();
            return follow(operator.deployment(id), null);
        }
    }
}
