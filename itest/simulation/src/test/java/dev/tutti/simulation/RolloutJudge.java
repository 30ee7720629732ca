package dev.tutti.simulation;

import dev.tutti.planner.reconcile.Job;
import dev.tutti.protocol.document.Revision;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks who begins on the newest revision, and when. It goes by operations and by topics, and reads no report. */
final class RolloutJudge {
    private static final long HEALTHY_FOR = 30_000;
    private static final long HEARD_WITHIN = 5_000;

    /** How many replicas may be on the revision and not have been so for its time of trial. */
    int mostUntried = Integer.MAX_VALUE;

    /** Why nobody may begin now, or null. */
    String barred;

    /** How many may run the revision and fail on it, until the rollout is complete. */
    int mostFailed = Integer.MAX_VALUE;

    boolean needsCommit;

    private final StagedFleet fleet;
    private final Map<Gateway, Long> begun = new LinkedHashMap<>();
    private List<Gateway> doomed = List.of();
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

    long failed() {
        return begun().stream().filter(doomed::contains).count();
    }

    /** Has the newest revision fail on so many replicas. */
    void doom(int count) {
        List<Gateway> victims = new ArrayList<>(fleet.replicas());
        Collections.shuffle(victims, fleet.world.random);
        doomed = victims.subList(0, count);
        long bad = fleet.rank;
        doomed.forEach(each -> each.workloads.doomed = job -> job.blueprint().revision() == bad);
    }

    /** One that loses the broker just as it begins may not have said so, and then no operator can count it. */
    private boolean wasHeard(Gateway gateway) {
        return gateway.outages.stream().noneMatch(at -> Math.abs(at - begun.get(gateway)) < HEARD_WITHIN);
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
        long failing = doomed.stream()
                .filter(each -> begun.containsKey(each) && wasHeard(each))
                .count();
        Violation.unless(
                failing <= mostFailed || isSigned("complete"),
                () -> "a bad revision stops within its budget, but " + failing + " fail on it");
        long untried = fleet.replicas().stream()
                .filter(each -> begun.containsKey(each) && now - begun.get(each) < HEALTHY_FOR)
                .count();
        Violation.unless(
                untried <= mostUntried || isSigned("complete"),
                () -> "a wave keeps to its size, but " + untried + " have just begun");
    }
}
