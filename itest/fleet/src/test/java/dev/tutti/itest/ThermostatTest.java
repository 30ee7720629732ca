package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example, on a gateway that is left to itself. */
@Tag("fleet")
class ThermostatTest {
    private static final Path EXAMPLE = Command.CHECKOUT.resolve("examples/thermostat");

    @TempDir
    Path folder;

    @Test
    void theHeaterIsSwitchedThroughAPowerCutAndADayWithNoUplink() throws Exception {
        try (var fleet = new LocalFleet("home");
                var mapper = new Mapper(folder)) {
            Path gateway = fleet.folderOf("home");
            Files.writeString(gateway.resolve("agent.yaml"), mapper.setting());
            fleet.tutti("deploy", EXAMPLE, "--name", "t", "--agent", "home", "--no-wait")
                    .ok();
            Await.until(() -> assertThat(fleet.tutti("status", "t").out()).contains("tutti plugin install twins --to"));
            fleet.tutti("plugin", "install", "twins", "--to", "home").ok();
            fleet.tutti("wait", "t").ok();

            // The mappers' broker starts late.
            mapper.start().report("heater", "heating", false);
            fleet.kill("broker");
            mapper.report("sensor", "temperature", 17.5);
            mapper.awaitDelta("heater", "heating", true);
            Await.until(() -> assertThat(storedIn(gateway)).contains("gateway"));

            fleet.kill("home");
            mapper.stop();
            // What the broker has retained is older than what the twins have stored.
            mapper.start()
                    .publish(
                            Mapper.DEVICE + "sensor/twin/update",
                            "{" + Mapper.update("temperature", "actual", 30) + "}",
                            "-r");
            mapper.publish(
                    Mapper.DEVICE + "heater/twin/update",
                    "{" + Mapper.update("heating", "expected", false) + "}",
                    "-r");
            OwnAgent agent = rebootedADayAgo(gateway);
            try (agent) {
                Tree heating = mapper.twin("heater").get("heating");
                assertThat(heating.get("expected").text("value")).isEqualTo("true");
                assertThat(heating.get("actual").text("value")).isEqualTo("false");
                assertThat(mapper.twin("sensor")
                                .get("temperature")
                                .get("actual")
                                .text("value"))
                        .isEqualTo("17.5");
                assertThat(measured(mapper)).isAfter(Instant.now().minus(Duration.ofHours(1)));

                for (int hoursAgo = 24; hoursAgo >= 0; hoursAgo -= 6) {
                    setClockBack(gateway, hoursAgo);
                    boolean cold = hoursAgo % 12 != 0;
                    mapper.forget().report("heater", "heating", !cold);
                    mapper.report("sensor", "temperature", (cold ? 10 : 23) + hoursAgo / 6);
                    mapper.awaitDelta("heater", "heating", cold);
                    mapper.report("heater", "heating", cold);
                    assertThat(Duration.between(measured(mapper), Instant.now()).toHours())
                            .isEqualTo(hoursAgo);
                }

                fleet.dev("start", "broker");
                Await.until(() -> {
                    Tree outputs = fleet.tutti("outputs", "t", "--json").ok().json();
                    assertThat(outputs.text("temperature")).isEqualTo("23.0");
                    assertThat(outputs.text("heating")).isEqualTo("false");
                    assertThat(Instant.parse(outputs.text("measured"))).isEqualTo(measured(mapper));
                });
            }
        }
    }

    @Test
    @Tag("slow")
    void theExamplesMapperKeepsItsRoomWarmWithTheUplinkCut() throws IOException {
        try (var fleet = new LocalFleet("home");
                var mapper = new Mapper(folder).startBroker()) {
            Files.writeString(fleet.folderOf("home").resolve("agent.yaml"), mapper.setting());
            fleet.tutti("plugin", "install", "twins", "--to", "home").ok();
            fleet.tutti("deploy", EXAMPLE, "--name", "t", "--agent", "home").ok();
            fleet.dev("stop", "broker");

            var room = new Command(folder, List.of(EXAMPLE.resolve("mapper.sh").toString(), "" + mapper.port));
            try {
                Await.until(() -> assertThat(room.outSoFar())
                        .containsSubsequence("18 °C, heating: false", "22 °C, heating: true", "heating: false"));
            } finally {
                room.process().destroy();
            }
        }
    }

    private String storedIn(Path gateway) {
        return new Bench(folder).sh("zcat \"$1/state/feeds.json.gz\"", gateway);
    }

    private static Instant measured(Mapper mapper) {
        return Instant.ofEpochMilli(Long.parseLong(mapper.twin("sensor")
                .get("temperature")
                .get("actual")
                .get("metadata")
                .text("timestamp")));
    }

    /** The day is the one that ends now, so that the gateway's clock is right again when its uplink returns. */
    private static OwnAgent rebootedADayAgo(Path gateway) throws IOException {
        setClockBack(gateway, 24);
        Files.writeString(gateway.resolve("boot"), UUID.randomUUID() + "\n");
        return new OwnAgent(gateway, """
                mount --bind "$1/boot" /proc/sys/kernel/random/boot_id &&
                export LD_PRELOAD="$(faketime -m -f +0 printenv LD_PRELOAD)" FAKETIME_TIMESTAMP_FILE="$1/clock" \\
                FAKETIME_NO_CACHE=1 FAKETIME_DONT_FAKE_MONOTONIC=1 FAKETIME_FORCE_MONOTONIC_FIX=0""");
    }

    private static void setClockBack(Path gateway, int hours) throws IOException {
        Disk.REAL.replace(gateway.resolve("clock"), ("-" + hours + "h\n").getBytes(UTF_8));
    }
}
