package dev.tutti.cli;

import dev.tutti.cli.print.LiveProgress;
import dev.tutti.cli.print.PlainProgress;
import dev.tutti.cli.print.ProgressView;
import dev.tutti.cli.print.RolloutText;
import dev.tutti.cli.print.StatusText;
import dev.tutti.cli.print.Texts;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.session.TimeIsUpException;
import dev.tutti.client.summary.Shapes;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that ends by following a deployment. */
abstract class Following extends Action {
    @Option(names = "--require-all", description = "Also wait for the instances that are offline.")
    boolean requireAll;

    @Option(
            names = "--instance",
            paramLabel = "INSTANCE",
            description = "Wait for this instance alone, such as store/2.")
    @Nullable
    String instance;

    /** Waits for a deployment to come to its end. */
    interface Pursuit {
        DeploymentStatus follow(Audience audience, ProgressView view) throws IOException, InterruptedException;
    }

    int follow(Deployment deployment, @Nullable Proposal own) throws IOException, InterruptedException {
        return pursue(deployment, (audience, view) -> deployment.follow(own, audience, view));
    }

    int pursue(Deployment deployment, Pursuit pursuit) throws IOException, InterruptedException {
        var audience = new Audience(instance, requireAll);
        ProgressView view = terminal().isInteractive() ? new LiveProgress(terminal()) : new PlainProgress(terminal());
        DeploymentStatus status;
        try {
            status = pursuit.follow(audience, view);
        } catch (TimeIsUpException e) {
            DeploymentStatus last = view.last();
            if (last != null) {
                StatusText.waits(last).forEach(terminal()::note);
                print(() -> Shapes.of(last), () -> List.of(StatusText.headline(last)));
                List<String> advice = RolloutText.advice(last);
                terminal()
                        .note(
                                advice.isEmpty()
                                        ? "The agents carry on. `tutti wait " + last.id() + "` follows them again."
                                        : advice.get(0));
            }
            throw e;
        }
        StatusText.conclusion(status).forEach(terminal()::note);
        Map<String, Value> outputs = status.succeeded() && !tutti().json ? deployment.outputs(audience) : Map.of();
        print(
                () -> Shapes.of(status),
                () -> Stream.concat(
                                Stream.of(StatusText.headline(status)),
                                Texts.outputs(outputs).stream().map(line -> "  " + line))
                        .toList());
        return status.succeeded() ? Tutti.DONE : Tutti.FAILED;
    }
}
