package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tutti.broker.Pairing;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pair of brokers. The operator and b prefer the first node, and a prefers the second. */
@Tag("cluster")
class ClusterTest {
    private static final String PAIR = "mosquitto-pair";

    @TempDir
    Path folder;

    private App chainOn(LocalFleet fleet) {
        return new App(fleet, folder).node("db", "a").client("api", "b", "db").client("web", "a", "api");
    }

    private static String outputIn(Path member) throws IOException {
        return Files.readString(member.resolve("output.log"));
    }

    @Test
    void aDeploymentOutlivesOneNodeAndThenTheOther() throws IOException {
        try (var fleet = new LocalFleet("a,b", PAIR)) {
            Path a = fleet.folderOf("a");
            App app = chainOn(fleet).set("api.configure.hang");
            Command deploy = app.beginDeploy();
            app.awaitOperation("api configure");

            fleet.kill("broker/1");
            app.clear("api.configure.hang");

            deploy.result().ok();
            assertThat(outputIn(a)).as("a is on the other node").doesNotContain("not connected");
            for (String node : List.of("db", "api", "web")) {
                assertThat(app.operationsOf(node)).containsExactly("create", "configure", "start");
            }

            fleet.dev("start", "broker/1");
            fleet.kill("broker/2");

            app.forgetEvents().client("cache", "b", "web").deploy().ok();
            assertThat(outputIn(a)).contains("not connected");
            assertThat(app.operations()).containsExactly("cache create", "cache configure", "cache start");
        }
    }

    @Test
    @Tag("slow")
    void aBridgeThatHasEndedIsNotMadeAgainBesideItsSuccessor() throws IOException {
        try (var fleet = new LocalFleet("a", PAIR)) {
            Path second = fleet.folderOf("broker/2");
            fleet.kill("broker/1");
            fleet.dev("start", "broker/1");

            // Left to itself, Mosquitto dials again within 30 s. Messages would then go round for ever.
            await().during(Duration.ofSeconds(35))
                    .atMost(Duration.ofSeconds(45))
                    .untilAsserted(() -> assertThat(outputIn(second).lines())
                            .filteredOn("The bridge to node 1 is up."::equals)
                            .hasSize(2));
        }
    }

    @Test
    @Tag("slow")
    void aBrokenBridgePartsTheFleetUntilTheJuniorNodeHasCopiedTheOther() throws IOException {
        try (var fleet = new LocalFleet("a,b", PAIR)) {
            Path second = fleet.folderOf("broker/2");
            Pairing direct = Pairing.readFrom(second).orElseThrow();
            try (var relay = new Relay(URI.create(direct.partner()).getPort())) {
                fleet.dev("stop", "a");
                fleet.dev("stop", "broker/2");
                new Pairing(2, direct.urls(), direct.root(), direct.own(), "mqtts://127.0.0.1:" + relay.port())
                        .writeTo(second);
                fleet.dev("start");
                App app = chainOn(fleet);
                app.deploy().ok();

                relay.barred.set(true);
                relay.cutAt.set(0);
                fleet.tutti("agents");
                Await.until(() -> assertThat(outputIn(second)).contains("The bridge to node 1 is down."));
                app.forgetEvents().node("near", "b").node("far", "a");
                app.deploy("--no-wait").ok();
                app.awaitOperation("near start");
                assertThat(app.operationsOf("far")).isEmpty();

                relay.barred.set(false);

                app.run("wait").ok();
                assertThat(outputIn(second)).containsOnlyOnce("node 1 has run for longer");
                assertThat(outputIn(fleet.folderOf("broker/1"))).doesNotContain("Restarting");
                assertThat(app.operations())
                        .containsExactly(
                                "near create",
                                "near configure",
                                "near start",
                                "far create",
                                "far configure",
                                "far start");
            }
        }
    }
}
