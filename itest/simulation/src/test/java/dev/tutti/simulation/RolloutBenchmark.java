package dev.tutti.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.deployment.DeploymentStatus;
import java.io.IOException;
import java.util.IntSummaryStatistics;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real agents and the real client on a simulated network, since a hundred JVMs do not fit on one small machine. */
class RolloutBenchmark {
    private static final int INSTANCES = 100;
    private static final int SEEDS = 5;

    /** {@code BudgetTest} has far more seeds and shapes, with no agents. */
    @ParameterizedTest
    @CsvSource({"5, 5, 30", "0, 25, 30", "5, 5, 100"})
    void aBadRevisionSentToAHundredInstancesStopsWithinItsBudget(int budget, int wave, int badOn) throws IOException {
        var failures = new IntSummaryStatistics();
        var touched = new IntSummaryStatistics();
        int within = 0;
        for (long seed = 1; seed <= SEEDS; seed++) {
            try (var fleet = new StagedFleet(new World(seed), Fault.NONE, INSTANCES)) {
                fleet.gateways.forEach(Gateway::start);
                Edition stable = fleet.establish();
                var judge = new RolloutJudge(fleet);
                judge.mostFailed = Math.max(budget + 1, wave);
                fleet.publish(
                        fleet.edition("Part", "one", "two"),
                        "slowly: {type: tutti.policies.Rollout, targets: [b], properties: {waves: '%d', failure_budget: '%d'}}"
                                .formatted(wave, budget));
                judge.doom(badOn);

                DeploymentStatus status = fleet.follow(fleet.desks.get(0), 60 * StagedFleet.MINUTE)
                        .orElseThrow();

                assertThat(status.state()).isEqualTo(DeploymentStatus.State.ROLLED_BACK);
                fleet.judge.checkConverged(stable);
                touched.accept((int) judge.replicasBegun());
                failures.accept((int) judge.failed());
                within += judge.failed() <= budget + 1 ? 1 : 0;
                // A wave is no larger than the number that have proved healthy before it.
                assertThat(judge.failed()).isLessThanOrEqualTo(Math.max(budget + 1, judge.replicasBegun() / 2));
            }
        }
        System.out.printf(
                "bad on %d of %d, budget %d, waves of %d: %d to %d failed, %d to %d touched, %d of %d within the budget and one%n",
                badOn,
                INSTANCES,
                budget,
                wave,
                failures.getMin(),
                failures.getMax(),
                touched.getMin(),
                touched.getMax(),
                within,
                SEEDS);
    }
}
