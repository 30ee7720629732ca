package dev.tutti.itest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped agent, with a Java of its own: its size, its memory, and how soon it is connected. */
class FootprintBenchmark {
    /** Long enough for idle threads to end, and for the JVM to give back what it has freed. */
    private static final Duration SETTLING = Duration.ofSeconds(130);

    /** Long enough for one collection, and for the native heap to be trimmed once. */
    private static final Duration BRIEFLY = Duration.ofSeconds(65);

    private static final int STARTS = 7;
    private static final long MOST_KIB = 64 << 10;

    @TempDir
    Path folder;

    private Process agent;

    /** In KiB. Some kernels take back idle pages of files unasked, which is no merit of the agent's. */
    private long mostOfFiles;

    @AfterEach
    void stop() {
        agent.destroy();
        agent.onExit().join();
    }

    @Test
    void itIsSmallAndStartsQuickly() throws IOException, InterruptedException {
        try (var fleet = new LocalFleet("other")) {
            install(fleet);
            long[] starts = new long[STARTS];
            for (int round = 0; round < STARTS; round++) {
                stop();
                starts[round] = start().toMillis();
            }
            Arrays.sort(starts);
            Target.print(
                    "The shipped agent with 100 nodes, from exec to connected",
                    "%d ms (%d to %d)".formatted(starts[STARTS / 2], starts[0], starts[STARTS - 1]),
                    "",
                    "1.2 s",
                    starts[STARTS / 2] <= 1200);
            resident("Just connected", Duration.ofSeconds(2));
            long idle = resident("Idle after a restart", BRIEFLY);
            Target.print("The same, idle", "%.1f MiB".formatted(idle / 1024.0), "", "64 MiB", idle <= MOST_KIB);
            assertThat(idle).isLessThan(MOST_KIB);
        }
    }

    @Test
    void itRestsAndDoesNotGrow() throws IOException, InterruptedException {
        try (var fleet = new LocalFleet("other")) {
            install(fleet);
            long rested = resident("Idle after its first deployment", SETTLING);
            Duration cpu = agent.info().totalCpuDuration().orElseThrow();
            Thread.sleep(SETTLING.toMillis());
            Duration used = agent.info().totalCpuDuration().orElseThrow().minus(cpu);
            double percent = 100.0 * used.toMillis() / SETTLING.toMillis();
            Target.print("Idle CPU", "%.3f%% of a core".formatted(percent), "", "0.1%", percent < 0.1);

            // Each round runs three operations on each node.
            IntStream.range(0, 34).forEach(round -> deploy(fleet, "hundred", 100, "early" + round));
            long early = resident("After 10,200 operations", SETTLING);
            IntStream.range(0, 34).forEach(round -> deploy(fleet, "hundred", 100, "late" + round));
            long late = resident("After 20,400 operations", SETTLING);
            deploy(fleet, "thousand", 1000, "first");
            resident("With 1,000 more nodes", SETTLING);
            assertThat(late - early).isLessThan(rested / 20);
            assertThat(rested).isLessThan(MOST_KIB);
        }
    }

    /** Leaves the agent running, with 100 nodes. */
    private void install(LocalFleet fleet) throws IOException, InterruptedException {
        Path archive = new Bench(folder).packaged("--no-deb", nativeArchitecture());
        new Bench(folder).sh("tar -xf \"$1\"", archive);
        double size = Files.size(archive) / 1048576.0;
        Target.print("The shipped agent as tar.gz", "%.1f MiB".formatted(size), "", "35 MiB", size <= 35);
        fleet.tutti("agent", "enroll", "a", "--out", folder.resolve("a")).ok();
        start();
        deploy(fleet, "hundred", 100, "first");
    }

    private static String nativeArchitecture() {
        return System.getProperty("os.arch").replace("aarch64", "arm64");
    }

    private Duration start() throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        mostOfFiles = 0;
        long begun = System.nanoTime();
        agent = new ProcessBuilder(
                        folder.resolve("tutti-agent/bin/tutti-agent").toString(),
                        "run",
                        folder.resolve("a").toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        while (!Files.readString(log).contains("Z connected")) {
            assertThat(agent.isAlive()).as(Files.readString(log)).isTrue();
            Thread.sleep(5);
        }
        return Duration.ofNanos(System.nanoTime() - begun);
    }

    private void deploy(LocalFleet fleet, String id, int nodes, String value) {
        try {
            Path model = Files.createDirectories(folder.resolve(id));
            Files.writeString(model.resolve("step.sh"), "#!/bin/sh\n");
            Files.writeString(
                    model.resolve("service.yaml"),
                    Chains.HEAD
                            + IntStream.range(0, nodes)
                                    .mapToObj(node ->
                                            "    n%d: {type: Link, properties: {label: %s}}\n".formatted(node, value))
                                    .collect(joining()));
            fleet.tutti("deploy", model, "--name", id, "--agent", "a").ok();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the resident size in KiB. */
    private long resident(String when, Duration idle) throws IOException, InterruptedException {
        anonymous();
        Thread.sleep(idle.toMillis());
        long own = anonymous();
        long resident = own + mostOfFiles;
        System.out.printf(
                "%s: %.1f MiB resident, of which %.1f MiB are its own and not pages of files.%n",
                when, resident / 1024.0, own / 1024.0);
        return resident;
    }

    private long anonymous() throws IOException {
        String memory = Files.readString(Path.of("/proc/" + agent.pid() + "/smaps_rollup"));
        long own = IdleBenchmark.figure(memory, "Anonymous");
        mostOfFiles = Math.max(mostOfFiles, IdleBenchmark.figure(memory, "Rss") - own);
        return own;
    }
}
