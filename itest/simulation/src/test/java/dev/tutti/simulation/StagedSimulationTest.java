package dev.tutti.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StagedSimulationTest {
    /** With {@code -Dtutti.seed}, it prints all that happens in that one. */
    @Test
    void wavesWindowsAndAllOrNothingKeepTheirPromisesUnderMayhem() {
        Long only = Long.getLong("tutti.seed");
        if (only != null) {
            replay(only);
            return;
        }
        assertThat(brokenAmong(2L * StagedScenario.Story.values().length)).isEmpty();
    }

    static List<String> brokenAmong(long seeds) {
        return LongStream.range(0, seeds)
                .parallel()
                .mapToObj(seed -> verdict(seed, Fault.NONE))
                .filter(verdict -> !verdict.isEmpty())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "SHARE_IGNORED, GOOD_WAVES, never widens",
        "SHARE_IGNORED, BAD_ON_SOME, within its budget",
        "ALARM_UNHEARD, FAILURE_AFTER_COMMIT, convergence"
    })
    void aPlantedFaultIsCaught(Fault fault, StagedScenario.Story story, String promise) {
        assertThat(LongStream.range(0, 10)
                        .map(round -> round * StagedScenario.Story.values().length
                                + List.of(StagedScenario.Story.values()).indexOf(story))
                        .anyMatch(seed -> verdict(seed, fault).contains(promise)))
                .isTrue();
    }

    static String verdict(long seed, Fault fault) {
        try {
            StagedScenario.play(seed, fault);
            return "";
        } catch (Scenario.Broken broken) {
            return broken.getMessage();
        }
    }

    private static void replay(long seed) {
        try {
            StagedScenario.play(seed, Fault.NONE).forEach(System.out::println);
        } catch (Scenario.Broken broken) {
            broken.trace.forEach(System.out::println);
            throw broken;
        }
    }
}
