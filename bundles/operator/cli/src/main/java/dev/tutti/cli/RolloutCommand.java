package dev.tutti.cli;

import dev.tutti.cli.print.RolloutText;
import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.summary.Shapes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rollout",
        description = "Look at, pause, resume or abort a revision that goes in waves, or is all-or-nothing.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            RolloutCommand.Status.class,
            RolloutCommand.Pause.class,
            RolloutCommand.Resume.class,
            RolloutCommand.Abort.class
        },
        footer = "%nExample:%n  tutti rollout status app")
final class RolloutCommand {
    private RolloutCommand() {}

    private abstract static class OnOne extends Action {
        @Parameters(paramLabel = "ID", description = "The deployment.")
        String id;

        abstract int on(Deployment deployment) throws IOException, InterruptedException;

        @Override
        public Integer call() throws IOException, InterruptedException {
            try (Operator operator = dial()) {
                return on(operator.deployment(id));
            }
        }
    }

    private static int show(Action action, DeploymentStatus status) throws IOException {
        return action.print(() -> Shapes.rollout(status), () -> RolloutText.of(status));
    }

    @Command(
            name = "status",
            description = "Show how far the newest revision has come, and what it waits for.",
            footer = "  tutti rollout status app")
    static final class Status extends OnOne {
        @Override
        int on(Deployment deployment) throws IOException, InterruptedException {
            deployment.stages().scene();
            return show(this, deployment.status(Audience.USUAL));
        }
    }

    @Command(
            name = "pause",
            description = "Let no more instances start. Those that have begun go on.",
            footer = "  tutti rollout pause app")
    static final class Pause extends OnOne {
        @Override
        int on(Deployment deployment) throws IOException, InterruptedException {
            deployment.stages().pause();
            return show(this, deployment.status(Audience.USUAL));
        }
    }

    @Command(
            name = "resume",
            description = "Carry on a rollout that was paused or interrupted, and follow it to its end.",
            footer = "  tutti rollout resume app%n  tutti rollout resume app --skip store/17")
    static final class Resume extends Following {
        @Parameters(paramLabel = "ID", description = "The deployment.")
        String id;

        @Option(
                names = "--skip",
                paramLabel = "INSTANCE",
                split = ",",
                description = "Let this instance or agent hold up no wave. It catches up once the rollout is complete.")
        List<String> skip = new ArrayList<>();

        @Option(names = "--no-wait", description = "Only lift the pause, for a server or another command to carry on.")
        boolean noWait;

        @Override
        public Integer call() throws IOException, InterruptedException {
            try (Operator operator = dial()) {
                Deployment deployment = operator.deployment(id);
                deployment.stages().resume(skip);
                return noWait ? show(this, deployment.status(Audience.USUAL)) : follow(deployment, null);
            }
        }
    }

    @Command(
            name = "abort",
            description = "Stop the revision, and take back the instances that have it. They wait for no window.",
            footer = "  tutti rollout abort app")
    static final class Abort extends OnOne {
        @Option(names = "--no-wait", description = "Exit once the broker has the abort. The agents do the rest.")
        boolean noWait;

        @Override
        int on(Deployment deployment) throws IOException, InterruptedException {
            deployment.stages().abort();
            DeploymentStatus status =
                    noWait ? deployment.status(Audience.USUAL) : deployment.follow(null, Audience.USUAL, any -> {});
            show(this, status);
            return status.state() == DeploymentStatus.State.FAILED ? Tutti.FAILED : Tutti.DONE;
        }
    }
}
