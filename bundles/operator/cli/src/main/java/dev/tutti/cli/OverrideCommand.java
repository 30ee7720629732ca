package dev.tutti.cli;

import dev.tutti.cli.print.PlainProgress;
import dev.tutti.cli.print.RolloutText;
import dev.tutti.cli.print.StatusText;
import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.OvertakenException;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.session.TimeIsUpException;
import dev.tutti.client.twin.DeviceTwin;
import dev.tutti.client.twin.Overrider;
import dev.tutti.client.twin.Twins;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** Publishes a revision with other overrides, follows it to the device's gateways, and shows the values concerned. */
abstract class OverrideCommand extends Action {
    private static final int MOST_ATTEMPTS = 5;

    @Parameters(index = "0", paramLabel = "ID", description = "The deployment.")
    String id;

    @Parameters(index = "1", paramLabel = "DEVICE", description = TwinCommand.DEVICE)
    String device;

    @Option(
            names = "--instance",
            paramLabel = "INSTANCE",
            description = "Only on this agent or instance, such as store/2.")
    @Nullable
    String instance;

    @Option(names = "--no-wait", description = "Exit once the broker has the revision. The agents do the rest.")
    boolean noWait;

    @Option(names = "--require-all", description = "Also wait for the instances that are offline.")
    boolean requireAll;

    abstract Proposal change(Overrider overrider) throws IOException, InterruptedException, InvalidModelException;

    /** None for all. */
    abstract List<String> names();

    @Override
    public Integer call() throws IOException, InterruptedException, InvalidModelException {
        List<String> names = names();
        try (Operator operator = dial()) {
            Deployment deployment = operator.deployment(id);
            for (int attempt = 1; ; attempt++) {
                try {
                    return attempt(operator, deployment, names);
                } catch (OvertakenException e) {
                    if (!e.isLost() || attempt == MOST_ATTEMPTS) {
                        throw e;
                    }
                    terminal().note("Another revision was made at the same time, so this is made again on top of it.");
                }
            }
        }
    }

    private int attempt(Operator operator, Deployment deployment, List<String> names)
            throws IOException, InterruptedException, InvalidModelException {
        var overrider = new Overrider(operator.session(), deployment, device, instance);
        Proposal proposal = change(overrider);
        terminal()
                .note(
                        proposal.isNew()
                                ? id + ", revision " + proposal.revision() + ": "
                                        + proposal.history().current().summary()
                                : "That changes no override.");
        Stream.concat(
                        Stream.of(proposal.caveat(), overrider.retriesIn(proposal)),
                        overrider.exceptionsIn(proposal, names).stream())
                .filter(caveat -> !caveat.isEmpty())
                .forEach(caveat -> terminal().note("warning: " + caveat));

        boolean waits = !noWait && (requireAll || overrider.isWithinReach());
        var awaited = new Audience(overrider.audience(), requireAll);
        int code = Tutti.DONE;
        try {
            if (waits) {
                code = follow(deployment, proposal, awaited);
            } else {
                deployment.checkCurrent(proposal);
            }
        } catch (OvertakenException e) {
            if (e.isLost() || !overrider.stands(proposal, names)) {
                throw e;
            }
            code = waits ? follow(deployment, null, awaited) : code;
        }
        if (!waits && proposal.isNew()) {
            List<String> advice = RolloutText.advice(deployment.status(Audience.USUAL));
            if (!noWait && !overrider.concerned().isEmpty()) {
                terminal()
                        .note("No gateway of the device is online. "
                                + (advice.isEmpty()
                                        ? "Each gets this when it is back."
                                        : "The rollout waits for them."));
            }
            advice.forEach(terminal()::note);
        }

        var twins = new Twins(operator.session(), operator.requester(), deployment);
        var audience = new Audience(instance, false);
        List<DeviceTwin> shown = overrider.concerned().isEmpty()
                ? List.of()
                : waits && code == Tutti.DONE ? twins.settled(device, audience) : twins.reported(device, audience);
        TwinCommand.show(this, Twins.only(names, shown));
        return code;
    }

    private int follow(Deployment deployment, @Nullable Proposal proposal, Audience audience)
            throws IOException, InterruptedException {
        try {
            DeploymentStatus status = deployment.follow(proposal, audience, new PlainProgress(terminal()));
            StatusText.conclusion(status).forEach(terminal()::note);
            // A node that fails its health check is no news of the override.
            return status.succeeded() || status.state() == DeploymentStatus.State.DRIFTED ? Tutti.DONE : Tutti.FAILED;
        } catch (TimeIsUpException e) {
            terminal().note("The revision stands. `tutti wait " + id + "` follows it again.");
            throw e;
        }
    }

    @Command(
            name = "set",
            description = {
                "Override wanted values, until they are cleared. A gateway that is offline gets them later.",
                "It makes a revision, which needs the same consent as any other. Deploys and rollbacks keep the overrides."
            },
            footer =
                    "  tutti twin set rooms kitchen target=18 mode=eco%n  tutti twin set rooms kitchen target=5 --instance store/0142")
    static final class Setting extends OverrideCommand {
        @Parameters(index = "2..*", arity = "1..*", paramLabel = "NAME=VALUE", description = "A read-write value.")
        List<String> assignments;

        private Map<String, String> values() {
            Map<String, String> values = new LinkedHashMap<>();
            for (String each : assignments) {
                String[] sides = each.split("=", 2);
                if (sides.length < 2 || values.put(sides[0], sides[1]) != null) {
                    throw new ParameterException(
                            spec.commandLine(),
                            sides.length < 2
                                    ? "'" + each + "' is not NAME=VALUE, as in target=18"
                                    : sides[0] + " is given twice");
                }
            }
            return values;
        }

        @Override
        List<String> names() {
            return List.copyOf(values().keySet());
        }

        @Override
        Proposal change(Overrider overrider) throws IOException, InterruptedException, InvalidModelException {
            return overrider.set(values());
        }
    }

    @Command(
            name = "clear",
            description = "Take overrides away, so that the gateway's or the model's values hold again.",
            footer = "  tutti twin clear rooms kitchen target%n  tutti twin clear rooms kitchen --instance store/0142")
    static final class Clearing extends OverrideCommand {
        @Parameters(index = "2..*", paramLabel = "NAME", description = "Default: all of the device's values.")
        List<String> names = new ArrayList<>();

        @Override
        List<String> names() {
            return names;
        }

        @Override
        Proposal change(Overrider overrider) throws IOException, InterruptedException, InvalidModelException {
            return overrider.clear(names);
        }
    }
}
