package dev.tutti.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementSimulationTest {
    /** {@code -Dtutti.seed=N} replays one, and prints all that happens. */
    @Test
    void workIsPlacedOnceThroughLostCoordinatorsPartitionsCrashesAndAWipedBroker() {
        Long only = Long.getLong("tutti.seed");
        if (only != null) {
            List<String> trace = new ArrayList<>();
            String verdict = PlacementScenario.verdict(only, Fault.NONE, trace);
            trace.forEach(System.out::println);
            assertThat(verdict).isEmpty();
        } else {
            assertThat(broken(Long.getLong("tutti.seeds", 20))).isEmpty();
        }
    }

    /** With this seed, a holder that has lost its seat by silence is back while that is free again. */
    @Test
    void oneThatTakesItsSeatAgainIsNotCountedAsSilent() {
        assertThat(PlacementScenario.verdict(49, Fault.NONE, new ArrayList<>())).isEmpty();
    }

    @Test
    void inWavesBadWorkStopsAtItsCanaryAndAnAbortBringsTheCountBack() {
        assertThat(LongStream.rangeClosed(1, 6).mapToObj(PlacementScenario::verdictInWaves))
                .containsOnly("");
    }

    @Test
    void theWayBackFromARolloutIsKeptForOneDayThoughTheAgentRestarts() {
        assertThat(PlacementScenario.verdictOnTheWayBack(1)).isEmpty();
    }

    static List<String> broken(long seeds) {
        return LongStream.rangeClosed(1, seeds)
                .parallel()
                .mapToObj(seed -> PlacementScenario.verdict(seed, Fault.NONE, new ArrayList<>()))
                .filter(verdict -> !verdict.isEmpty())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"NO_RESERVATIONS, no capacity is taken twice", "NO_SEATS, no more run than are asked for"})
    void aPlantedFaultIsCaught(Fault fault, String promise) {
        assertThat(LongStream.rangeClosed(1, 100)
                        .anyMatch(seed -> PlacementScenario.verdict(seed, fault, new ArrayList<>())
                                .contains(promise)))
                .isTrue();
    }
}
