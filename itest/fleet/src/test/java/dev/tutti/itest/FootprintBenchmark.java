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
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped agent, with a Java of its own: its size, its memory, and how soon it is connected. */
class FootprintBenchmark {
    /** Long enough for idle threads to end, and for the JVM to give back what it has freed. */
    private static final Duration SETTLING = Duration.ofSeconds(Long.getLong("tutti.settling", 130));

    private static final int STARTS = 7;

    @TempDir
    Path folder;

    private Process agent;

    @AfterEach
    void stop() {
        agent.destroy();
        agent.onExit().join();
    }

    @Test
    void itIsSmallStartsQuicklyAndDoesNotGrow() throws IOException, InterruptedException {
        Path archive = Path.of(run(
                        Command.CHECKOUT.resolve("runtime-assembly/package"),
                        "--no-deb",
                        "--out",
                        folder,
                        nativeArchitecture())
                .lines()
                .findFirst()
                .orElseThrow());
        run("tar", "-xf", archive, "-C", folder);
        System.out.printf("As tar.gz: %.1f MiB.%n", Files.size(archive) / 1048576.0);
        try (var fleet = new LocalFleet("other")) {
            fleet.tutti("agent", "enroll", "a", "--out", folder.resolve("a")).ok();
            start();
            deploy(fleet, "hundred", 100, "first");
            long[] starts = new long[STARTS];
            for (int round = 0; round < STARTS; round++) {
                stop();
                starts[round] = start().toMillis();
            }
            Arrays.sort(starts);
            System.out.printf(
                    "From exec to connected, with 100 nodes: %d ms (%d to %d).%n",
                    starts[STARTS / 2], starts[0], starts[STARTS - 1]);

            long rested = settled("Idle after a restart");
            Duration cpu = agent.info().totalCpuDuration().orElseThrow();
            Thread.sleep(SETTLING.toMillis());
            System.out.printf(
                    "Idle: %.3f%% of a core.%n",
                    100.0
                            * agent.info()
                                    .totalCpuDuration()
                                    .orElseThrow()
                                    .minus(cpu)
                                    .toMillis()
                            / SETTLING.toMillis());

            // Each round runs three operations on each node.
            IntStream.range(0, 34).forEach(round -> deploy(fleet, "hundred", 100, "early" + round));
            long early = settled("After 10,200 operations");
            IntStream.range(0, 34).forEach(round -> deploy(fleet, "hundred", 100, "late" + round));
            long late = settled("After 20,400 operations");
            deploy(fleet, "thousand", 1000, "first");
            settled("With 1,000 more nodes");
            assertThat(late - early).isLessThan(rested / 20);
        }
    }

    private static String nativeArchitecture() {
        return System.getProperty("os.arch").replace("aarch64", "arm64");
    }

    private String run(Object... words) {
        return new Command(folder, Stream.of(words).map(String::valueOf).toList())
                .result()
                .ok()
                .out();
    }

    private Duration start() throws IOException, InterruptedException {
        Path log = folder.resolve("log");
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
    private long settled(String when) throws IOException, InterruptedException {
        Thread.sleep(SETTLING.toMillis());
        String memory = Files.readString(Path.of("/proc/" + agent.pid() + "/smaps_rollup"));
        long resident = IdleBenchmark.figure(memory, "Rss");
        System.out.printf(
                "%s: %.1f MiB resident, of which %.1f MiB are its own and not pages of files.%n",
                when, resident / 1024.0, IdleBenchmark.figure(memory, "Anonymous") / 1024.0);
        return resident;
    }
}
