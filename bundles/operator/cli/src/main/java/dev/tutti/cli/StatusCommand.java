package dev.tutti.cli;

import dev.tutti.cli.print.StatusText;
import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.session.Roster;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Address;
import dev.tutti.identity.Identity;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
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
    private static final Duration NOTICE = Duration.ofDays(90);

    @Parameters(paramLabel = "ID", arity = "0..1", description = "The deployment.")
    @Nullable
    String id;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Operator operator = dial()) {
            if (id != null) {
                DeploymentStatus status = operator.ownOrHosted(id).status(audience());
                warnOfExpiry(
                        operator.roster(),
                        status.instances().stream()
                                .map(InstanceStatus::agent)
                                .distinct()
                                .toList());
                return print(() -> Shapes.of(status), () -> StatusText.of(status));
            }
            List<Approvable> deployments = new ArrayList<>();
            for (String each : operator.deploymentIds()) {
                deployments.add(operator.deployment(each));
            }
            for (String each : operator.hostedIds()) {
                deployments.add(operator.ownOrHosted(each));
            }
            List<DeploymentStatus> all = new ArrayList<>();
            for (Approvable deployment : deployments) {
                try {
                    all.add(deployment.status(Audience.USUAL));
                } catch (RefusedException e) {
                    // One that cannot be read, as another organisation's may well be, does not hide the rest.
                    terminal().note("tutti: " + e.getMessage());
                }
            }
            warnOfExpiry(operator.roster(), operator.roster().agents());
            return print(() -> all.stream().map(Shapes::of).toList(), () -> StatusText.overview(all));
        }
    }

    private void warnOfExpiry(Roster roster, List<Address> agents) {
        List<Identity> ending = roster.expiringBefore(Instant.now().plus(NOTICE), agents);
        if (!ending.isEmpty()) {
            Instant first = Instant.ofEpochSecond(ending.get(0).expires());
            terminal()
                    .note("warning: the certificate of %s %s %s%s; an admin mends that with `tutti org renew`"
                            .formatted(
                                    ending.get(0).name(),
                                    first.isBefore(Instant.now()) ? "expired at" : "expires at",
                                    first,
                                    ending.size() == 1
                                            ? ""
                                            : ", and " + (ending.size() - 1) + " more within " + NOTICE.toDays()
                                                    + " days"));
        }
    }
}
