package dev.tutti.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.deployment.DeploymentStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real agents and the real client on a simulated network, since a hundred JVMs do not fit on one small machine. */
class RolloutBenchmark {
    private static final int INSTANCES = 100;
    private static final int BUDGET = 5;
    private static final int WAVE = 5;
    private static final int SEEDS = 5;

    @ParameterizedTest
    @ValueSource(ints = {100, 30})
    void aBadRevisionSentToAHundredInstancesStopsWithinItsBudget(int badOn) throws IOException {
        var failures = new IntSummaryStatistics();
        var touched = new IntSummaryStatistics();
        for (long seed = 1; seed <= SEEDS; seed++) {
            try (var fleet = new StagedFleet(new World(seed), Fault.NONE, INSTANCES)) {
                fleet.gateways.forEach(Gateway::start);
                Edition stable = fleet.establish();
                var judge = new RolloutJudge(fleet);
                List<Gateway> victims = new ArrayList<>(fleet.replicas());
                Collections.shuffle(victims, fleet.world.random);
                fleet.publish(
                        fleet.edition("Part", "one", "two"),
                        "slowly: {type: tutti.policies.Rollout, targets: [b], properties: {waves: '%d', failure_budget: '%d'}}"
                                .formatted(WAVE, BUDGET));
                victims.subList(0, badOn)
                        .forEach(each ->
                                each.workloads.doomed = job -> job.blueprint().revision() == fleet.rank);

                DeploymentStatus status = fleet.follow(fleet.desks.get(0), 60 * StagedFleet.MINUTE)
                        .orElseThrow();

                assertThat(status.state()).isEqualTo(DeploymentStatus.State.ROLLED_BACK);
                fleet.judge.checkConverged(stable);
                touched.accept((int) judge.replicasBegun());
                failures.accept((int) victims.stream()
                        .limit(badOn)
                        .filter(judge.begun()::contains)
                        .count());
            }
        }
        System.out.printf(
                "bad on %d of %d, budget %d, waves of %d: %d to %d failed, %d to %d touched, all rolled back%n",
                badOn,
                INSTANCES,
                BUDGET,
                WAVE,
                failures.getMin(),
                failures.getMax(),
                touched.getMin(),
                touched.getMax());
        assertThat(failures.getMax()).isLessThanOrEqualTo(badOn == INSTANCES ? 1 : BUDGET + WAVE);
    }
}
