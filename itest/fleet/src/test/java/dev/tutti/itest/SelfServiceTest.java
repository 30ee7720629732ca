package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.broker.LoopbackPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example of that name, with a Mosquitto of its own and a home for each team. */
@Tag("fleet")
class SelfServiceTest {
    private static final Path EXAMPLE = Command.CHECKOUT.resolve("examples/self-service");

    @TempDir
    Path folder;

    private int port;

    private Command.Result as(String person, Object... arguments) {
        return Command.tutti(folder.resolve(person), arguments).result();
    }

    private Command.Result run(String line) {
        return new Command(folder, List.of(line.split(" ", -1))).result();
    }

    private String hashed(String password) throws IOException {
        run("mosquitto_passwd -c -b hashed user " + password).ok();
        return "password_hash="
                + Files.readString(folder.resolve("hashed")).strip().substring("user:".length());
    }

    private Command.Result publish() {
        return run("mosquitto_pub -h 127.0.0.1 -p " + port
                + " -u thermometer -P warm -t sensors/temperature -m 21.5 -r -q 1");
    }

    private Command.Result subscribe() {
        return run("mosquitto_sub -h 127.0.0.1 -p " + port + " -u charts -P curious -t sensors/temperature -C 1 -W 5");
    }

    private Path copy(String name, String from, String to) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(
                folder.resolve(name), Files.readString(EXAMPLE.resolve(name)).replace(from, to));
    }

    @Test
    @Tag("slow")
    void oneTeamOffersTopicsAnotherOrdersOneAndAThirdReadsItOnceThatIsApproved() throws IOException {
        port = LoopbackPort.free();
        try (var fleet = new LocalFleet("hub")) {
            fleet.tutti("policy", "set", EXAMPLE.resolve("policies.yaml")).ok();
            for (String person : List.of("producer", "analyst")) {
                Path invitation = folder.resolve(person + ".json");
                fleet.tutti("org", "add", person, "--role", "deploy,approve", "--out", invitation)
                        .ok();
                as(person, "org", "join", invitation).ok();
            }
            fleet.tutti("catalogue", "publish", EXAMPLE.resolve("mqtt")).ok();
            fleet.tutti(
                            "deploy",
                            EXAMPLE.resolve("broker.yaml"),
                            "--name",
                            "platform.mqtt",
                            "--agent",
                            "hub",
                            "--input",
                            "port=" + port)
                    .ok();
            Await.until(() -> assertThat(publish().err()).contains("not authorised"));

            Tree ordered = as(
                            "producer",
                            "deploy",
                            EXAMPLE.resolve("topic.yaml"),
                            "--name",
                            "sensors.topics",
                            "--input",
                            hashed("warm"),
                            "--json")
                    .ok()
                    .json();
            assertThat(ordered.get("values").column("wanted", "actual"))
                    .isEqualTo(Map.of("sensors/temperature", "sensors/temperature"));
            Await.until(() -> publish().ok());

            // The subscription is of a newer version, beside the topic's.
            copy("mqtt/scripts/broker.sh", "", "");
            copy("mqtt/scripts/access.sh", "flock 9", "flock 9; echo second edition");
            copy("mqtt/profile.yaml", "", "");
            assertThat(fleet.tutti("catalogue", "publish", folder.resolve("mqtt"))
                            .exits(1)
                            .err())
                    .contains("never changes");
            Path subscription = EXAMPLE.resolve("subscription.yaml");
            String password = hashed("curious");
            assertThat(as(
                                    "analyst",
                                    "deploy",
                                    subscription,
                                    "--name",
                                    "analytics.feed",
                                    "--input",
                                    password,
                                    "--profile-path",
                                    folder.resolve("mqtt"))
                            .exits(1)
                            .err())
                    .contains("feed on hub: denied", "just as they are published");
            copy("mqtt/profile.yaml", "mqtt@dev:1.0", "mqtt@dev:1.1");
            fleet.tutti("catalogue", "publish", folder.resolve("mqtt")).ok();
            as(
                            "analyst",
                            "deploy",
                            copy("subscription.yaml", ":1.0", ":1.1"),
                            "--name",
                            "analytics.feed",
                            "--input",
                            password,
                            "--no-wait")
                    .ok();
            Await.until(() -> assertThat(
                            as("analyst", "status", "analytics.feed").ok().out())
                    .contains("awaiting-approval", "approval by the team sensors")
                    .containsPattern("feed.user +hub/1@dev +\"charts\" +\\(not reported\\)"));
            assertThat(subscribe().err()).contains("not authorised");

            as("producer", "approve", "analytics.feed", "--yes").ok();
            as("analyst", "wait", "analytics.feed").ok();
            Await.until(() -> assertThat(subscribe().out()).isEqualTo("21.5\n"));
            assertThat(as("analyst", "logs", "analytics.feed", "feed").ok().out())
                    .contains("second edition");

            as("analyst", "undeploy", "analytics.feed", "--yes").ok();
            Await.until(() -> assertThat(subscribe().err()).contains("not authorised"));
            publish().ok();
        }
    }
}
