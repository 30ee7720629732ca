package dev.tutti.simulation;

import dev.tutti.planner.reconcile.Job;
import dev.tutti.protocol.document.Revision;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Checks who begins on the newest revision, and when. It goes by operations and by topics, and reads no report. */
final class RolloutJudge {
    private static final long HEALTHY_FOR = 30_000;

    /** How many replicas may be on the revision and not have been so for its time of trial. */
    int mostUntried = Integer.MAX_VALUE;

    /** Why nobody may begin now, or null. */
    String barred;

    boolean needsCommit;

    private final StagedFleet fleet;
    private final Map<Gateway, Long> begun = new LinkedHashMap<>();
    private long rank;

    RolloutJudge(StagedFleet fleet) {
        this.fleet = fleet;
        rank = fleet.rank;
        long stable = fleet.rank;
        for (Gateway gateway : fleet.gateways) {
            gateway.workloads.witness = job -> {
                if (job.blueprint().revision() == fleet.rank && fleet.rank != stable) {
                    begins(gateway, job);
                }
            };
        }
    }

    Set<Gateway> begun() {
        if (rank != fleet.rank) {
            rank = fleet.rank;
            begun.clear();
        }
        return begun.keySet();
    }

    long replicasBegun() {
        return begun().stream().filter(fleet.replicas()::contains).count();
    }

    boolean isSigned(String state) {
        return fleet.network.hasCarried("-" + state + "/" + Revision.numberOf(fleet.rank) + "-");
    }

    private void begins(Gateway gateway, Job job) {
        if (begun().contains(gateway)) {
            return;
        }
        long now = fleet.world.now();
        begun.put(gateway, now);
        Violation.unless(
                barred == null,
                () -> barred + ", but " + gateway.instance + " runs "
                        + job.step().title());
        Violation.unless(
                !needsCommit || isSigned("committed"),
                () -> "nothing is touched before the commit, but " + gateway.instance + " is");
        long untried = fleet.replicas().stream()
                .filter(each -> begun.containsKey(each) && now - begun.get(each) < HEALTHY_FOR)
                .count();
        Violation.unless(
                untried <= mostUntried || isSigned("complete"),
                () -> "a wave keeps to its size, but " + untried + " have just begun");
    }
}
