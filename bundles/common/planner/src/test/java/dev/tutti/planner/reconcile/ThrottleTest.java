package dev.tutti.planner.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ThrottleTest {
    private static final long DAY = 86_400_000;

    @Test
    void aDayOfNewsTakesAsManyTurnsAtAnyRateAndFewerForManyNodes() {
        assertThat(turns(10, 1)).isEqualTo(turns(1000, 1)).isEqualTo(4320 + 6);
        assertThat(turns(10, 1000)).isEqualTo(289);
        assertThat(turns(60_000, 1)).as("what is rare never waits").isEqualTo(1440);
    }

    private static int turns(long newsEvery, int nodes) {
        var throttle = new Throttle(20_000, 6);
        int turns = 0;
        for (long now = 0; now < DAY; now += newsEvery) {
            if (now >= throttle.freeAt()) {
                throttle.take(now, nodes);
                turns++;
            }
        }
        return turns;
    }
}
