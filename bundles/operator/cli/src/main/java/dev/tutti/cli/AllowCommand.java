package dev.tutti.cli;

import dev.tutti.client.Operator;
import dev.tutti.client.consent.Passes;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Address;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "allow",
        description = "Approve, for a while, the operations and shell commands that someone else asks of an agent.",
        footer = "  tutti allow deployer@acme --on store --for 2h")
final class AllowCommand extends Action {
    @Parameters(paramLabel = "PERSON", description = "Of your organisation, or PERSON@ORG.")
    String person;

    @Option(names = "--on", paramLabel = "AGENT", required = true, description = "One of your agents.")
    String agent;

    @Option(
            names = "--for",
            paramLabel = "TIME",
            converter = Span.class,
            description = "Such as 30m, 2h or 1d; 0s takes it back. Default: 1h.")
    Duration life = Duration.ofHours(1);

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Operator operator = dial()) {
            operator.session().sync();
            String who = Address.parse(person, operator.organisation()).toString();
            Address on = Address.parse(agent, operator.organisation());
            Passes.give(operator.session(), operator.gate(), who, on, life);
            Instant until = Instant.now().plus(life).truncatedTo(ChronoUnit.SECONDS);
            return print(
                    () -> Shapes.object("person", who, "agent", on.toString(), "until", until.toString()),
                    () -> List.of(who + " is allowed on " + on + " until " + until));
        }
    }
}
