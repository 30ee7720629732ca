package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two gateways with 1,000 devices each, side by side, one of which gets a hundred times the readings of the other. */
class TwinBenchmark {
    private static final int DEVICES = 1000;
    private static final Duration WARM_UP = Duration.ofMinutes(2);

    /** The pace of 1,000 devices, so that it holds one round of reports and one write. */
    private static final Duration WATCHED_FOR = Duration.ofMinutes(5);

    private record Cost(long uplink, long flash, Duration cpu) {
        Cost since(Cost then) {
            return new Cost(uplink - then.uplink, flash - then.flash, cpu.minus(then.cpu));
        }
    }

    @Test
    void neitherUplinkNorFlashWearsWithTheRate(@TempDir Path folder) throws Exception {
        try (var fleet = new LocalFleet("slow,fast");
                var slow = new Plant(fleet, "slow", 20, folder);
                var fast = new Plant(fleet, "fast", 2000, folder)) {
            List<Plant> plants = List.of(slow, fast);
            run(plants, WARM_UP);
            Cost slowBefore = slow.cost();
            Cost fastBefore = fast.cost();
            run(plants, WATCHED_FOR);
            Cost few = slow.report(slowBefore);
            Cost many = fast.report(fastBefore);

            // Each device has counted its own readings, so the last of them all must be there.
            Await.until(() -> assertThat(fleet.tutti("shell", "fast", "-c", "twins")
                            .ok()
                            .out()
                            .lines()
                            .filter(line -> line.matches(".* count +- +- +\\d+ .*"))
                            .mapToLong(line -> Long.parseLong(line.split(" +", -1)[6]))
                            .sum())
                    .isEqualTo(fast.sent));
            assertThat(many.uplink).isBetween(1L, 2 * few.uplink);
            assertThat(many.flash).isBetween(1L, 2 * few.flash);
        }
    }

    private static void run(List<Plant> plants, Duration time) throws IOException, InterruptedException {
        long begun = System.nanoTime();
        for (long ticks = 0; ticks < time.toMillis() / 50; ticks++) {
            for (Plant plant : plants) {
                plant.send(plant.rate / 20);
            }
            Thread.sleep(Math.max(0, (ticks + 1) * 50 - (System.nanoTime() - begun) / 1_000_000));
        }
    }

    /** A gateway and its devices. {@code mosquitto_pub} has one topic a process, so this speaks MQTT itself. */
    private static final class Plant implements AutoCloseable {
        private final int rate;
        private final Mapper mapper;
        private final Relay relay;
        private final ProcessHandle agent;
        private final Socket socket;
        private final DataOutputStream out;
        private final Random random = new Random(1);
        private long sent;

        Plant(LocalFleet fleet, String name, int rate, Path folder) throws IOException {
            this.rate = rate;
            mapper = new Mapper(folder).startBroker();
            Files.writeString(fleet.folderOf(name).resolve("agent.yaml"), mapper.setting());
            relay = new Relay(fleet, name);
            agent = ProcessHandle.of(Long.parseLong(fleet.member(name).text("pid")))
                    .orElseThrow();
            fleet.tutti("plugin", "install", "twins", "--to", name).ok();
            Path model = Files.writeString(
                    folder.resolve(name + ".yaml"),
                    """
                    tosca_definitions_version: tosca_simple_yaml_1_3
                    node_types:
                      Sensor:
                        derived_from: tutti.nodes.Device
                        attributes: {temperature: {type: float}, count: {type: integer}}
                    topology_template:
                      node_templates:
                    """
                            + IntStream.range(0, DEVICES)
                                    .mapToObj(n -> "    d" + n + ": {type: Sensor}\n")
                                    .collect(joining()));
            long begun = System.nanoTime();
            fleet.tutti("deploy", model, "--name", name, "--agent", name).ok();
            System.out.printf("%,d devices deployed in %.1f s.%n", DEVICES, (System.nanoTime() - begun) / 1e9);
            mapper.awaitAgent();
            socket = new Socket(InetAddress.getLoopbackAddress(), mapper.port);
            out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
            out.write(new byte[] {0x10, 12, 0, 4, 'M', 'Q', 'T', 'T', 4, 2, 0, 0, 0, 0});
        }

        void send(int readings) throws IOException {
            for (int i = 0; i < readings; i++, sent++) {
                String topic = Mapper.DEVICE + "d" + sent % DEVICES + "/twin/update";
                byte[] payload = """
                        {"event_id":"%d","twin":{"temperature":{"actual":{"value":"%s"}},"count":{"actual":{"value":"%d"}}}}""".formatted(sent, random.nextInt(4000) / 100.0, sent / DEVICES + 1)
                        .getBytes(UTF_8);
                int length = 2 + topic.length() + payload.length;
                out.write(new byte[] {0x30, (byte) (length | 0x80), (byte) (length >> 7)});
                out.writeUTF(topic);
                out.write(payload);
            }
            out.flush();
        }

        Cost cost() throws IOException {
            return new Cost(
                    relay.fromAgent.get() + relay.toAgent.get(),
                    figure("io", "write_bytes"),
                    agent.info().totalCpuDuration().orElseThrow());
        }

        Cost report(Cost before) throws IOException {
            Cost cost = cost().since(before);
            System.out.printf(
                    "%,d readings a second for %d s: %,d bytes on the uplink, %,d written, %.1f%% of a core, %d MiB resident.%n",
                    rate,
                    WATCHED_FOR.toSeconds(),
                    cost.uplink,
                    cost.flash,
                    100.0 * cost.cpu.toMillis() / WATCHED_FOR.toMillis(),
                    figure("status", "VmRSS") / 1024);
            return cost;
        }

        private long figure(String file, String name) throws IOException {
            return IdleBenchmark.figure(Files.readString(Path.of("/proc/" + agent.pid(), file)), name);
        }

        @Override
        public void close() throws IOException {
            socket.close();
            relay.close();
            mapper.close();
        }
    }
}
