package dev.tutti.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SimulationMarathon {
    /** With {@code -Dtutti.seed}, it replays just that one. */
    @Test
    void everyPromiseHoldsOnAHundredThousandSeeds() {
        Long seed = Long.getLong("tutti.seed");
        if (seed != null) {
            Seeds.replay(seed);
        } else {
            assertThat(Seeds.broken(1, 100_000)).isEmpty();
        }
    }
}
