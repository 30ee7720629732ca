package dev.tutti.cli;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Logs;
import dev.tutti.client.session.Requester;
import dev.tutti.client.summary.Shapes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "logs",
        description = "Fetch what a deployment's operations and processes have written.",
        footer = "  tutti logs app database")
final class LogsCommand extends Reading {
    @Parameters(index = "0", paramLabel = "ID", description = "The deployment.")
    String id;

    @Parameters(index = "1", paramLabel = "NODE", arity = "0..1", description = "Default: every node.")
    @Nullable
    String node;

    @Option(
            names = {"-n", "--lines"},
            paramLabel = "N",
            description = "The last lines of each node; 0 for all that are kept. Default: 200.")
    int lines = 200;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (lines < 0) {
            throw new ParameterException(spec.commandLine(), "--lines cannot be negative");
        }
        try (Operator operator = dial()) {
            Requester requester = operator.requester();
            Logs.Result result = Logs.of(requester, operator.ownOrHosted(id).status(audience()), node, lines);
            print(() -> result.logs().stream().map(Shapes::of).toList(), () -> Texts.logs(result.logs()));
            result.missing().forEach(why -> terminal().note("tutti: " + why));
            return result.missing().isEmpty() || !result.logs().isEmpty() ? Tutti.DONE : Tutti.FAILED;
        }
    }
}
