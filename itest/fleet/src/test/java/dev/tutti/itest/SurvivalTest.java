package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What gateways meet. Each test has a fleet of its own, since it leaves its marks. */
@Tag("fleet")
class SurvivalTest {
    private final LocalFleet fleet = new LocalFleet("a,b");

    @TempDir
    Path folder;

    private App app;

    @BeforeEach
    void makeApp() {
        app = new App(fleet, folder).node("db", "a").client("api", "b", "db");
    }

    @AfterEach
    void endFleet() {
        fleet.close();
    }

    @Test
    void anInterruptedOperationRunsAgainAloneAndATornJournalRepeatsNothing() throws IOException {
        app.set("db.configure.hang").deploy("--no-wait").ok();
        app.awaitOperation("db configure");
        long first = app.pid("db.configure.pid");
        fleet.kill("a");
        assertThat(Await.isRunning(first)).isTrue();
        Path journal = fleet.folderOf("a").resolve("state/deployments/" + app.id + "@dev/journal");
        Files.writeString(
                journal, "\n" + Files.readAllLines(journal).get(1).substring(0, 90) + "\0".repeat(500), APPEND);

        fleet.dev("start", "a");

        Await.until(() -> assertThat(app.operationsOf("db")).containsExactly("create", "configure", "configure"));
        assertThat(Await.isRunning(first)).as("the earlier run").isFalse();
        app.clear("db.configure.hang").run("wait").ok();
        fleet.kill("a");
        fleet.dev("start", "a");
        app.run("wait").ok();
        assertThat(app.operationsOf("db")).containsExactly("create", "configure", "configure", "start");
    }

    @Test
    void aNodeWithManyWovenStepsRepeatsNoneOfThemAfterAKill() throws IOException {
        for (int client = 0; client < 10; client++) {
            app.node("c" + client, "a", "requirements: [peer: {node: db, relationship: Woven}]");
        }
        app.set("db.start.hang").deploy("--no-wait").ok();
        app.awaitOperation("db start");
        fleet.kill("a");
        assertThat(app.operationsOf("db")).hasSize(23);
        assertThat(fleet.folderOf("a").resolve("state/deployments/" + app.id + "@dev/journal"))
                .content()
                .contains("\"continued\":{\"");

        app.forgetEvents().clear("db.start.hang");
        fleet.dev("start", "a");
        app.run("wait").ok();

        assertThat(app.operationsOf("db")).startsWith("start").containsOnly("start", "add_source");
    }

    @Test
    void afterARebootOnADeadLinkEverythingStartsFromDiskInOrder() throws IOException {
        app.client("web", "b", "api").deploy().ok();
        Stream.of("broker", "a", "b").forEach(fleet::kill);
        app.forgetEvents();

        OwnAgent agent = OwnAgent.rebooted(fleet.folderOf("b"));
        try (agent) {
            app.awaitOperation("web start");
        }

        // api has a new address, as it would on a new port.
        assertThat(app.events()).containsExactly("api start", "web stop api:1", "web configure api:2", "web start");
    }

    @Test
    @Tag("broker")
    void whatIsFinishedOfflineIsSeenEvenIfTheBrokerLostItAll() throws IOException {
        app.set("api.start.hang").deploy("--no-wait").ok();
        app.awaitOperation("api start");
        Command waiting = fleet.begin("wait", app.id);
        Await.until(() -> assertThat(waiting.errSoFar()).contains("running start"));
        fleet.kill("broker");
        app.clear("api.start.hang");
        Await.until(() -> assertThat(app.staged("api.alive")).exists());

        fleet.wipeBroker();

        waiting.result().ok();
        assertThat(app.events()).hasSize(6);
    }

    @Test
    @Tag("broker")
    void anEmptyBrokerRemovesNoWorkloadAndASiblingRefillsItForANewInstance() throws IOException {
        app.deploy().ok();
        app.forgetEvents();
        fleet.kill("broker");
        fleet.wipeBroker();

        fleet.dev("add", "b");

        app.awaitOperation("api start");
        assertThat(app.events()).containsExactly("api create v1", "api configure db:1", "api start");
    }

    @Test
    @Tag("broker")
    @Tag("slow")
    void anAgentThatDiedUnnoticedByTheBrokerIsNotTakenForOnline() {
        app.deploy().ok();
        fleet.dev("stop", "broker");
        fleet.dev("start", "broker");
        Await.until(() -> assertThat(
                        fleet.tutti("agents", "(online=true)", "--json").json().items())
                .hasSize(2));
        Stream.of("broker", "b").forEach(fleet::kill);
        fleet.dev("start", "broker");

        Await.until(() -> assertThat(fleet.tutti("agents", "--json").json().column("name", "online"))
                .isEqualTo(Map.of("a@dev", "true", "b@dev", "false")));
        app.node("extra", "a").deploy().ok();
    }

    @Test
    void aFullDiskGivesAClearFailureAndTheAgentRecoversOnceThereIsRoom() throws IOException {
        fleet.dev("stop", "a");
        Path state = fleet.folderOf("a").resolve("state");
        try (var agent = new OwnAgent(fleet.folderOf("a"), "mount -t tmpfs -o size=2m none \"$1/state\"")) {
            app.deploy().ok();
            Path ballast = agent.inside(state.resolve("ballast"));
            assertThatThrownBy(() -> Files.write(ballast, new byte[3 << 20])).hasMessageContaining("No space");

            app.forgetEvents().node("db", "a", "properties: {setting: s2}");
            assertThat(app.deploy().exits(1).err()).contains("a/1@dev: ", "No space left on device");
            assertThat(app.events()).isEmpty();

            Files.delete(ballast);
            Await.until(() -> assertThat(app.state()).isEqualTo("deployed"));
            assertThat(app.operationsOf("db")).containsExactly("stop", "configure", "start");
        }
    }

    @Test
    void twoGatewaysClonedFromOneDiskStayConnectedAndAreReported() throws IOException {
        Path original = fleet.folderOf("a");
        Path copy = folder.resolve("clone");
        new Command(fleet.home(), List.of("cp", "-a", original.toString(), copy.toString()))
                .result()
                .ok();

        OwnAgent clone = new OwnAgent(copy, "true");
        try (clone) {
            Await.until(() -> assertThat(fleet.tutti("agents").out())
                    .contains("a/1@dev: another gateway is running with the same credentials"));
            assertThat(app.deploy().exits(1).err()).contains("same credentials");
            assertThat(Files.readString(copy.resolve("own-output"))).containsOnlyOnce("Z connected");
        }
        assertThat(FleetTest.everythingIn(original)).containsOnlyOnce("Z connected");
    }

    @Test
    void anotherMachineCarriesOnFromTheRecordOnTheBroker() throws IOException {
        app.node("db", "a", "properties: {setting: {get_input: setting}}").with("inputs: {setting: {type: string}}");
        app.deploy("--input", "setting=one").ok();
        app.deploy("--input", "setting=two").ok();

        Disk.REAL.delete(fleet.home().resolve("organisations/dev/deployments"));
        app.forgetEvents().node("extra", "a").deploy().ok();
        assertThat(app.operationsOf("db")).isEmpty();

        Disk.REAL.delete(fleet.home().resolve("organisations/dev/deployments"));
        app.run("rollback", "--to", 1, "--yes").ok();
        assertThat(app.events()).contains("db configure one", "extra delete v1");
    }

    @Test
    void ofTwoOperatorsWhoDeployAtOnceOneWinsEverywhereAndTheOtherIsTold() throws IOException {
        app.node("old", "a").deploy().ok();
        Path other = folder.resolve("other home");
        new Command(fleet.home(), List.of("cp", "-a", fleet.home().toString(), other.toString()))
                .result()
                .ok();
        Path theirs = Files.copy(
                app.without("old")
                        .node("db", "a", "properties: {setting: theirs}")
                        .save(),
                app.model.resolve("theirs.yaml"));
        Path ours = app.node("db", "a", "properties: {setting: ours}").save();
        app.set("db.stop.hang");

        // Each has read revision 1 by the time that it asks, and neither answers until both have asked.
        List<Process> operators = new ArrayList<>();
        for (Map.Entry<Path, Path> each :
                Map.of(fleet.home(), ours, other, theirs).entrySet()) {
            String deploy =
                    "'%s' deploy '%s' --name %s".formatted(Command.CHECKOUT.resolve("tutti"), each.getValue(), app.id);
            Path screen = folder.resolve("screen" + operators.size());
            var builder = new ProcessBuilder("script", "-qec", deploy, "/dev/null").redirectOutput(screen.toFile());
            builder.environment().put("TUTTI_HOME", each.getKey().toString());
            operators.add(builder.start());
            Await.until(() -> assertThat(screen).content().contains("Delete? [y/N]"));
        }
        for (Process operator : operators) {
            operator.getOutputStream().write("y\n".getBytes(UTF_8));
            operator.getOutputStream().flush();
        }
        Await.until(() -> assertThat(operators).anyMatch(operator -> !operator.isAlive()));
        app.clear("db.stop.hang");

        assertThat(operators.stream().map(operator -> operator.onExit().join().exitValue()))
                .containsExactlyInAnyOrder(0, 1);
        assertThat(Files.readString(folder.resolve("screen0")) + Files.readString(folder.resolve("screen1")))
                .containsOnlyOnce("revision 2 lost to");
        assertThat(app.run("history", "--json").json().value())
                .isEqualTo(Command.tutti(other, "history", app.id, "--json")
                        .result()
                        .json()
                        .value());
        assertThat(app.state()).isEqualTo("deployed");
    }
}
