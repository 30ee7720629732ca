package dev.tutti.itest;

import static dev.tutti.itest.HttpsArtifactTest.holding;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.itest.FileServer.Served;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a large artifact over HTTPS costs an agent. */
class LargeArtifactBenchmark {
    private static final long MB = 1_000_000;
    private static final long GB = 1000 * MB;

    /** A line of the collector's log. The heap is at its fullest just before a collection. */
    private static final Pattern COLLECTION = Pattern.compile("(\\d+)M->(\\d+)M\\((\\d+)M\\)");

    /** In MiB. */
    private record Cost(int peakHeap, int heapSize, long peakResident) {}

    @TempDir
    Path folder;

    @Test
    void aGigabyteNeedsNoMoreHeapThanAMegabyte() throws Exception {
        Cost small = costOf(MB);
        Cost large = costOf(GB);
        assertThat(large.heapSize()).isLessThanOrEqualTo(small.heapSize());
    }

    @Test
    void aTransferCutAt90PercentFetchesNextToNothingAgain() throws Exception {
        try (var server = new FileServer("127.0.0.1");
                var fleet = new LocalFleet("a")) {
            new Site(fleet, "TUTTI_JAVA_OPTS=" + FileServer.trust(folder)).restart("a");
            Served file = server.serve("image.bin", GB);
            file.cutAt.set(GB / 10 * 9);
            new App(fleet, folder)
                    .node("db", "a", holding(file.definition()))
                    .deploy()
                    .ok();
            long again = file.sent.get() - GB;
            System.out.printf("1000 MB cut at 90%%: asked from %s, %d bytes fetched again%n", file.offsets, again);
            assertThat(file.offsets).hasSize(2);
            assertThat(again).isLessThan(GB / 100);
        }
    }

    private Cost costOf(long size) throws Exception {
        Path own = Files.createDirectory(folder.resolve(Long.toString(size)));
        Path log = own.resolve("gc.log");
        try (var server = new FileServer("127.0.0.1");
                var fleet = new LocalFleet("a")) {
            new Site(fleet, "TUTTI_JAVA_OPTS=" + FileServer.trust(own) + " -Xlog:gc:file=" + log).restart("a");
            App app = new App(fleet, own)
                    .node("db", "a", holding(server.serve("image.bin", size).definition()));
            long began = System.nanoTime();
            app.deploy().ok();
            double seconds = (System.nanoTime() - began) / 1e9;
            String status = Files.readString(Path.of("/proc", fleet.member("a").text("pid"), "status"));
            long resident = Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")) >> 10;
            var cost = new Cost(highest(log, 1), highest(log, 3), resident);
            System.out.printf(
                    "%d MB over HTTPS in %.1f s: peak heap %d MiB in use of %d MiB, peak RSS %d MiB%n",
                    size / MB, seconds, cost.peakHeap(), cost.heapSize(), cost.peakResident());
            return cost;
        }
    }

    private static int highest(Path log, int figure) throws IOException {
        return COLLECTION
                .matcher(Files.readString(log))
                .results()
                .mapToInt(line -> Integer.parseInt(line.group(figure)))
                .max()
                .orElseThrow();
    }
}
