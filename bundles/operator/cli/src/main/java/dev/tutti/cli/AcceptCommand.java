package dev.tutti.cli;

import dev.tutti.cli.print.Applicants;
import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Applications;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Reception;
import dev.tutti.client.session.Session;
import dev.tutti.client.session.TimeIsUpException;
import dev.tutti.client.session.UnreachableException;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Role;
import dev.tutti.mqtt.PahoTransport;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "accept",
        description = "List the gateways that have applied with a bootstrap identity, or enrol them.",
        footer =
                "  tutti agent accept%n  tutti agent accept store/0142 3f2a-91c0-77de-0b41-c5e8%n  tutti agent accept --follow")
final class AcceptCommand extends Action {
    static final String GATEWAY = "The name that it has asked for, or the fingerprint in its log.";

    private static final Duration GATHERING = Duration.ofMillis(500);

    /** A round holds the admin's lock, which it must not keep through an outage. */
    private static final Duration LONGEST_ROUND = Duration.ofMinutes(5);

    @Parameters(paramLabel = "GATEWAY", description = GATEWAY)
    List<String> gateways = new ArrayList<>();

    @Option(names = "--all", description = "Accept all that are waiting, except those listed with an obstacle.")
    boolean all;

    @Option(names = "--follow", description = "Do that, and go on as more come, until interrupted.")
    boolean follow;

    @Option(names = "--valid", paramLabel = "TIME", converter = Span.class, description = "Default: 5y.")
    Duration life = Authority.USUAL_LIFE;

    private final Set<String> told = new HashSet<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if ((all || follow) && !gateways.isEmpty()) {
            throw new ParameterException(spec.commandLine(), "name gateways, or pass --all or --follow, but not both");
        }
        try (Operator operator = dial()) {
            return follow ? follow(operator.session()) : round(operator);
        }
    }

    /** Watches without the lock, and takes it for a round when there is something to do. */
    private int follow(Session watcher) throws IOException, InterruptedException {
        watcher.require(Role.ADMIN);
        var applications = new Applications(watcher);
        watcher.sync();
        terminal().note("Accepting gateways as they come. Ctrl-C ends it.");
        while (true) {
            applications.awaitMore(GATHERING);
            while (!triesRound()) {
                watcher.await("the broker", Session.FOREVER, watcher::isSynced);
                watcher.await("the broker", GATHERING.toMillis(), () -> false);
            }
        }
    }

    private boolean triesRound() throws IOException, InterruptedException {
        try (Operator operator = Operator.dial(tutti().home, tutti().as, new PahoTransport(), LONGEST_ROUND)) {
            round(operator);
            return true;
        } catch (UnreachableException | TimeIsUpException e) {
            tell("tutti: " + e.getMessage() + "; trying again");
            return false;
        }
    }

    private int round(Operator operator) throws IOException, InterruptedException {
        boolean everyone = all || follow;
        try (Administration administration = operator.administration()) {
            var reception = new Reception(administration);
            List<Reception.Accepted> accepted = everyone ? reception.acceptAll(life) : reception.accept(gateways, life);
            reception.answer();
            if (!everyone && gateways.isEmpty()) {
                return list(reception.waiting());
            } else if (everyone) {
                reception
                        .waiting()
                        .forEach(each ->
                                tell(each.application().fingerprint() + " is not accepted: " + each.obstacle()));
            }
            return follow && accepted.isEmpty() ? Tutti.DONE : show(accepted);
        }
    }

    private int list(List<Reception.Waiting> waiting) throws IOException {
        if (waiting.isEmpty()) {
            terminal().note("No gateway is waiting.");
        }
        return print(() -> Applicants.shapes(waiting), () -> Applicants.table(waiting));
    }

    private int show(List<Reception.Accepted> accepted) throws IOException {
        if (accepted.isEmpty()) {
            terminal().note("No gateway has been accepted.");
        }
        return print(
                () -> accepted.stream()
                        .map(each -> Shapes.object(
                                "instance",
                                each.instance().toString(),
                                "fingerprint",
                                each.application().fingerprint(),
                                "facts",
                                each.application().facts()))
                        .toList(),
                () -> accepted.stream()
                        .map(each -> each.instance() + " is enrolled: " + Applicants.describe(each.application()))
                        .toList());
    }

    private void tell(String once) {
        if (told.add(once)) {
            terminal().note(once);
        }
    }
}
