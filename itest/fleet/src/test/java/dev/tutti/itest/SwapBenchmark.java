package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Swaps a plugin again and again, while twelve nodes keep it busy with health checks. */
class SwapBenchmark extends PluginFleetTest {
    private static final int SWAPS = Integer.getInteger("tutti.swaps", 500);
    private static final Pattern TIME = Pattern.compile("is at work, after (\\d+) ms");

    @Test
    void aSwapIsQuickFailsNoOperationAndLeavesNoClassLoader() throws IOException {
        install(probe(1)).ok();
        String check =
                "interfaces: {Health: {operations: {check: {implementation: {primary: {type: %s.Artifact, file: x}}, inputs: {millis: 900}}}}}";
        IntStream.range(0, 12).forEach(node -> app.node("n" + node, "p", "type: CheckedPart", check.formatted(name)));
        app.with("policies:\n  - often: {type: tutti.policies.Health, properties: {interval: 1}}")
                .deploy()
                .ok();
        app.forgetEvents();
        long connections = connections();
        long loaders = classLoaders();

        long begun = System.nanoTime();
        for (int version = 2; version < SWAPS + 2; version++) {
            install(probe(version)).ok();
        }
        long command = (System.nanoTime() - begun) / SWAPS / 1_000_000;

        Await.until(() -> assertThat(events())
                .filteredOn(event -> event.endsWith(" stops"))
                .hasSize(SWAPS));
        String log = FLEET.tutti("logs", "plugin.p.." + name, "-n", 0).ok().out();
        List<Integer> times = TIME.matcher(log)
                .results()
                .skip(1)
                .map(time -> Integer.valueOf(time.group(1)))
                .sorted()
                .toList();
        long operations =
                events().stream().filter(event -> event.endsWith(".check")).count();
        long left = classLoaders();
        System.out.printf(
                "%d swaps: %d ms on the agent (median), %d at most; %d ms a command. %d operations. Class loaders: %d before, %d after.%n",
                times.size(), times.get(SWAPS / 2), times.get(SWAPS - 1), command, operations, loaders, left);
        assertThat(times).hasSize(SWAPS).allMatch(time -> time < 200);
        assertThat(events()).allMatch(event -> event.matches("\\d+ (starts|stops|runs n\\d+\\.check)"));
        assertThat(operations).isGreaterThan(SWAPS);
        assertThat(app.state()).isEqualTo("deployed");
        assertThat(connections()).isEqualTo(connections);
        assertThat(left).isLessThanOrEqualTo(loaders);
    }

    /** The histogram is taken after a full collection. */
    private long classLoaders() {
        List<String> jcmd = List.of(
                System.getProperty("java.home") + "/bin/jcmd", FLEET.member("p").text("pid"), "GC.class_histogram");
        return new Command(folder, jcmd)
                .result()
                .ok()
                .out()
                .lines()
                .filter(line -> line.endsWith("$BundleClassLoader"))
                .mapToLong(line -> Long.parseLong(line.strip().split(" +", -1)[1]))
                .findFirst()
                .orElseThrow();
    }
}
