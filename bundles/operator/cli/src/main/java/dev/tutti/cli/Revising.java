package dev.tutti.cli;

import dev.tutti.cli.print.PlanText;
import dev.tutti.cli.print.RolloutText;
import dev.tutti.cli.print.StatusText;
import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.summary.Shapes;
import dev.tutti.planner.split.Change;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** A command that publishes a revision. */
abstract class Revising extends Following {
    @Option(names = "--no-wait", description = "Exit once the broker has the revision. The agents do the rest.")
    boolean noWait;

    @Option(
            names = {"-y", "--yes"},
            description = "Delete nodes without asking.")
    boolean yes;

    @Option(
            names = "--overwrite",
            paramLabel = "AGENT",
            split = ",",
            description =
                    "Where the record may be out of date, go on without word from this agent. It deletes any node that the record does not know.")
    List<String> overwritten = new ArrayList<>();

    @Override
    Operator dial() throws IOException {
        return super.dial().overwriting(overwritten);
    }

    boolean confirm(Proposal proposal) throws IOException {
        proposal.checkAllowed();
        if (!proposal.caveat().isEmpty()) {
            terminal().note("warning: " + proposal.caveat());
        }
        List<Change> deletions = proposal.deletions();
        if (!yes && !deletions.isEmpty()) {
            terminal().note("This deletes " + Texts.count(deletions.size(), "node") + ", which cannot be undone:");
            deletions.forEach(change -> terminal().note("  " + PlanText.deletion(change)));
            if (!terminal().asksAndAgrees("Delete?")) {
                throw new RefusedException("nothing was changed; pass --yes to allow the deletions");
            }
        }
        return true;
    }

    int conclude(Deployment deployment, Proposal proposal) throws IOException, InterruptedException {
        if (!proposal.isNew()) {
            terminal().note("The model and its inputs are those of revision " + proposal.revision() + ".");
        }
        if (!noWait) {
            return follow(deployment, proposal);
        }
        DeploymentStatus status = deployment.status(Audience.USUAL);
        RolloutText.advice(status).forEach(terminal()::note);
        return print(() -> Shapes.of(status), () -> List.of(StatusText.headline(status)));
    }
}
