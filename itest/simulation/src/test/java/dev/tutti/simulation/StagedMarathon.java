package dev.tutti.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StagedMarathon {
    @Test
    void rolloutsKeepTheirPromisesOnTwoThousandSeeds() {
        assertThat(StagedSimulationTest.brokenAmong(Long.getLong("tutti.seeds", 2_000)))
                .isEmpty();
    }
}
