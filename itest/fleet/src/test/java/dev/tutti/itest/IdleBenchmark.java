package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an agent with a deployment costs while nothing happens. */
class IdleBenchmark {
    /** Three keep-alive periods. */
    private static final Duration WATCHED_FOR = Duration.ofMinutes(6);

    /** IPv4 and TCP with timestamps. */
    private static final int HEADER_BYTES = 52;

    @Test
    void anIdleAgentWritesNothingAndSendsLittle(@TempDir Path folder) throws IOException, InterruptedException {
        try (var fleet = new LocalFleet("a,b");
                var relay = new Relay(fleet, "a")) {
            var app = new App(fleet, folder)
                    .node("daemon", "a", "type: tutti.nodes.Process", "properties: {command: [sleep, '3600']}");
            app.node("db", "b").node("checked", "a", "type: CheckedPart");
            IntStream.range(0, 100).forEach(node -> app.client("n" + node, "a", "db"));
            app.deploy().ok();
            Path process = Path.of("/proc", fleet.member("a").text("pid"));
            Thread.sleep(Duration.ofSeconds(10).toMillis());
            long traffic = traffic(fleet, relay);
            long written = figure(Files.readString(process.resolve("io")), "write_bytes");
            Duration cpu = cpu(process);

            Thread.sleep(WATCHED_FOR.toMillis());

            long perDay = (traffic(fleet, relay) - traffic) * Duration.ofDays(1).dividedBy(WATCHED_FOR);
            written = figure(Files.readString(process.resolve("io")), "write_bytes") - written;
            System.out.printf(
                    "Idle, 102 nodes, one with a check: %,d bytes written, %,d bytes a day with TCP/IP headers, %.2f%% of a core, %d MiB resident.%n",
                    written,
                    perDay,
                    100.0 * cpu(process).minus(cpu).toMillis() / WATCHED_FOR.toMillis(),
                    figure(Files.readString(process.resolve("status")), "VmRSS") / 1024);
            assertThat(written).isZero();
            assertThat(perDay).isBetween(1L, 300_000L);
        }
    }

    /** As the kernel counts it on the agent's socket. */
    private static long traffic(LocalFleet fleet, Relay relay) {
        String socket = new Command(
                        fleet.home(), List.of("ss", "-tin", "state", "established", "dport = :" + relay.port()))
                .result()
                .ok()
                .out();
        return figure(socket, "bytes_sent")
                + figure(socket, "bytes_received")
                + HEADER_BYTES * (figure(socket, " segs_out") + figure(socket, " segs_in"));
    }

    private static Duration cpu(Path process) {
        return ProcessHandle.of(Long.parseLong(process.getFileName().toString()))
                .orElseThrow()
                .info()
                .totalCpuDuration()
                .orElseThrow();
    }

    static long figure(String text, String name) {
        Matcher found = Pattern.compile(name + ":\\s*(\\d+)").matcher(text);
        assertThat(found.find()).as("%s in %s", name, text).isTrue();
        return Long.parseLong(found.group(1));
    }
}
