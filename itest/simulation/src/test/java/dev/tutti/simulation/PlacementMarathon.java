package dev.tutti.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PlacementMarathon {
    @Test
    void everyPromiseOfPlacementHoldsOnManySeeds() {
        assertThat(PlacementSimulationTest.broken(Long.getLong("tutti.seeds", 2_000)))
                .isEmpty();
    }
}
