package dev.tutti.cli;

import dev.tutti.cli.print.Applicants;
import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Reception;
import dev.tutti.client.summary.Shapes;
import dev.tutti.protocol.bootstrap.Application;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "decline",
        description = "Turn away gateways that have applied with a bootstrap identity.",
        footer = "  tutti agent decline 3f2a-91c0-77de-0b41-c5e8")
final class DeclineCommand extends Action {
    @Parameters(paramLabel = "GATEWAY", description = AcceptCommand.GATEWAY)
    List<String> gateways = new ArrayList<>();

    @Option(names = "--all", description = "Decline all that are waiting.")
    boolean all;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (all != gateways.isEmpty()) {
            throw new ParameterException(spec.commandLine(), "either name gateways, or pass --all");
        }
        try (Operator operator = dial();
                Administration administration = operator.administration()) {
            var reception = new Reception(administration);
            List<Application> declined = reception.decline(
                    all
                            ? reception.waiting().stream()
                                    .map(each -> each.application().fingerprint())
                                    .toList()
                            : gateways);
            reception.answer();
            return print(
                    () -> declined.stream()
                            .map(each -> Shapes.object("fingerprint", each.fingerprint()))
                            .toList(),
                    () -> declined.stream()
                            .map(each -> "Declined " + Applicants.describe(each))
                            .toList());
        }
    }
}
