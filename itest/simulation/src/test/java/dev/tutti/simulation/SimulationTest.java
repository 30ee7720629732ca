package dev.tutti.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulationTest {
    private static final int SEEDS_PER_CASE = 50;

    @ParameterizedTest(name = "from seed {0}")
    @ValueSource(longs = {1, 51, 101, 151, 201, 251, 301, 351})
    void everyPromiseHoldsUnderMayhem(long first) {
        LongStream.range(first, first + SEEDS_PER_CASE)
                .parallel()
                .forEach(seed ->
                        assertThat(Scenario.play(seed, Fault.NONE)).anyMatch(line -> line.contains("ends delete")));
    }

    /** In another JVM, since hash codes and the order of immutable sets differ from one to the next. */
    @ParameterizedTest
    @ValueSource(longs = {3, 14, 159})
    void aSeedReplaysExactly(long seed) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process replay = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Seeds.class.getName(),
                        "" + seed)
                .redirectErrorStream(true)
                .start();

        assertThat(replay.inputReader(UTF_8).lines()).isEqualTo(Scenario.play(seed, Fault.NONE));
        assertThat(replay.waitFor()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "NO_SYNC, no finished step is repeated",
        "REBOOT_UNNOTICED, convergence",
        "NO_SEQUENCE, convergence",
        "NO_CHANGE_MARKS, has started as",
        "NO_REMOVAL_MARKS, before its dependant",
        "NO_SUCCESSORS, before its successor",
        "UNSTABLE_IDS, no needless delete|what did not change"
    })
    void aPlantedFaultIsCaught(Fault fault, String promise) {
        Pattern expected = Pattern.compile(promise);

        assertThat(LongStream.rangeClosed(1, 1000)
                        .anyMatch(seed ->
                                expected.matcher(Seeds.verdict(seed, fault)).find()))
                .isTrue();
    }
}
