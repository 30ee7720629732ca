package dev.tutti.cli.print;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.rollout.RolloutStatus;
import dev.tutti.protocol.document.Clearance;
import java.util.ArrayList;
import java.util.List;

/** A staged revision as lines. There are none for one that is not staged. */
public final class RolloutText {
    private RolloutText() {}

    public static List<String> of(DeploymentStatus status) {
        List<String> lines = new ArrayList<>(List.of(StatusText.headline(status)));
        RolloutStatus rollout = status.rollout();
        if (rollout != null) {
            lines.addAll(rollout.plan());
        }
        lines.addAll(summary(status));
        lines.addAll(StatusText.failures(status));
        lines.addAll(StatusText.waits(status));
        lines.addAll(advice(status));
        return lines;
    }

    static List<String> summary(DeploymentStatus status) {
        RolloutStatus rollout = status.rollout();
        return rollout == null ? List.of() : List.of(rollout.headline(), "  " + rollout.tally());
    }

    /** For a command that leaves it unfinished. */
    public static List<String> advice(DeploymentStatus status) {
        RolloutStatus rollout = status.rollout();
        return rollout == null || !rollout.isUnderWay()
                ? List.of()
                : List.of(
                        rollout.state() == Clearance.State.PAUSED
                                ? "`tutti rollout resume " + status.id() + "` goes on with it."
                                : "It goes on only while `tutti wait " + status.id() + "` or `tutti serve` runs.");
    }
}
