package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tutti agent accept --all}, whole process, for more and more gateways. */
@Tag("fleet")
class EnrolmentBenchmark {
    @Test
    void acceptingTakesLinearTime(@TempDir Path folder) throws IOException, InterruptedException {
        double few = secondsFor(250, folder.resolve("few"));
        assertThat(secondsFor(1_000, folder.resolve("many"))).isLessThan(6 * few);
    }

    private static double secondsFor(int gateways, Path image) throws IOException, InterruptedException {
        try (var fleet = new LocalFleet("a")) {
            fleet.tutti("agent", "bootstrap", "store", "--uses", gateways, "--out", image)
                    .ok();
            try (var holder = new ImageHolder(image)) {
                for (int each = 0; each < gateways; each++) {
                    holder.apply(each % 2 == 0 ? "" : "named" + each);
                }
            }
            long start = System.nanoTime();
            Tree accepted =
                    fleet.tutti("agent", "accept", "--all", "--json").ok().json();
            double seconds = (System.nanoTime() - start) / 1e9;
            assertThat(accepted.column("instance", "fingerprint")).hasSize(gateways);
            System.out.printf("%d gateways accepted in %.1f s%n", gateways, seconds);
            return seconds;
        }
    }
}
