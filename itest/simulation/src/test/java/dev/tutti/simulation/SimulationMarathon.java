package dev.tutti.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SimulationMarathon {
    @Test
    void everyPromiseHoldsOnAHundredThousandSeeds() {
        assertThat(Seeds.broken(1, 100_000)).isEmpty();
    }
}
