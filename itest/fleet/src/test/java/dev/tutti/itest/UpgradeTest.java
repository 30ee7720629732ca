package dev.tutti.itest;

import static dev.tutti.itest.TestBundle.jarIn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One agent with no service manager goes from runtime to runtime. Its workload's process never changes. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
@Tag("fleet")
class UpgradeTest {
    @TempDir
    static Path folder;

    private static LocalFleet fleet;
    private static Relay relay;
    private static App app;
    private static Path home;
    private static long workload;
    private static long agent;

    @BeforeAll
    static void startAWorkload() throws IOException {
        fleet = new LocalFleet("p,q@other");
        relay = new Relay(fleet, "p");
        fleet.dev("stop", "p");
        run("env", "TUTTI_JAVA_OPTS=-Dtutti.trial.seconds=8", Command.CHECKOUT.resolve("tutti"), "dev", "start", "p");
        app = new App(fleet, folder);
        String command = "properties: {command: [sh, -c, \"echo $$ > '%s'; exec sleep 900\"]}";
        app.node("daemon", "p", "type: tutti.nodes.Process", command.formatted(app.staged("daemon")))
                .deploy()
                .ok();
        Await.until(() -> workload = app.pid("daemon"));
        Tree member = fleet.member("p");
        home = Path.of(member.text("dir"));
        agent = Long.parseLong(member.text("pid"));
    }

    @AfterEach
    void theWorkloadAndTheWatchedProcessAreTheSame() {
        assertThat(app.pid("daemon")).isEqualTo(workload).matches(Await::isRunning);
        assertThat(agent).matches(Await::isRunning);
    }

    @AfterAll
    static void stop() throws IOException {
        relay.close();
        fleet.close();
    }

    @Test
    @Order(1)
    void bundlesThatDoNotWorkAreRolledBackAndWhatTheGatewayHasIsNotSent() throws IOException {
        Path runtime = copy("needy");
        TestBundle.copyOf("bundles/tutti-storage")
                .importing("com.acme.absent")
                .saveAs(jarIn(runtime, "bundles/tutti-storage"));
        long before = relay.toAgent.get();

        assertRolledBack(upgrade(runtime), "nothing provides the package com.acme.absent");

        assertThat(relay.toAgent.get() - before).isLessThan(600_000);
        assertThat(facts().text("runtime.slot")).isEqualTo("factory");
    }

    @Test
    @Order(2)
    void bundlesAreSwappedInTheSameJvmAndAnOlderPluginDoesNotShadowThem() throws IOException {
        Path plugin = TestBundle.copyOf("plugins/tutti-docker").saveAs(folder.resolve("hotfix.jar"));
        fleet.tutti("plugin", "install", plugin, "--to", "p").ok();
        Path runtime = copy("tutti-agent");
        Files.copy(TestBundle.RUNTIME.resolve("classes.jsa"), runtime.resolve("classes.jsa"));
        TestBundle.copyOf("plugins/tutti-docker")
                .header("Bundle-Version", "10.0.0")
                .saveAs(jarIn(runtime, "plugins/tutti-docker"));
        TestBundle.copyOf("bundles/tutti-planner").saveAs(jarIn(runtime, "bundles/tutti-planner"));
        run("tar", "-C", folder, "-I", "gzip -1", "-cf", folder.resolve("agent.tar.gz"), "tutti-agent");

        upgrade(folder.resolve("agent.tar.gz")).ok();

        assertThat(facts().text("plugin.dev.tutti.docker")).isEqualTo("10.0.0");
        assertThat(launchers()).containsExactly(agent);
        assertThat(Disk.list(Path.of("/proc/" + agent + "/fd")).stream().map(UpgradeTest::targetOf))
                .anyMatch(file -> file.matches(".*/state/runtimes/\\w+/bundles/tutti-planner.*"));
    }

    @Test
    @Order(3)
    void aNewLauncherGetsAProcessOfItsOwnAndABrokerThatWasDownIsNotHeldAgainstIt() throws IOException {
        Path runtime = copy("launcher");
        Path launcher =
                Files.move(jarIn(runtime, "lib/tutti-launcher"), runtime.resolve("lib/tutti-launcher-7.0.0.jar"));
        try (FileSystem jar = FileSystems.newFileSystem(launcher)) {
            Files.writeString(jar.getPath("news"), "faster");
        }
        Path script = runtime.resolve("bin/tutti-agent");
        String gate = "touch '%s'; until [ -e '%s' ]; do sleep 0.1; done\nset -eu"
                .formatted(app.staged("tried"), app.staged("go"));
        Files.writeString(script, Files.readString(script).replace("set -eu", gate));
        fleet.tutti("agent", "upgrade", runtime, "--to", "p", "--no-wait").ok();
        Await.until(() -> assertThat(app.staged("tried")).exists());

        relay.barred.set(true);
        app.set("go");
        Await.until(() -> assertThat(home.resolve("state/runtimes/failed")).exists());
        relay.barred.set(false);

        fleet.tutti("wait", "runtime.p").ok();
        assertThat(facts().text("runtime.version")).isEqualTo("7.0.0");
        assertThat(launchers()).hasSize(2);
    }

    @Test
    @Order(4)
    void oneThatDoesNotStartOrCannotConnectIsRolledBack() throws IOException {
        Path runtime = copy("broken");
        Files.writeString(Files.createDirectory(runtime.resolve("jre")).resolve("release"), "no java");
        assertRolledBack(upgrade(runtime), "gone back to 7.0.0", "exit code 1", "cannot find");

        runtime = copy("deaf");
        Files.writeString(runtime.resolve("bin/news"), "It takes a new process.");
        Files.delete(jarIn(runtime, "plugins/tutti-mqtt"));
        assertRolledBack(upgrade(runtime), "had not reached the broker after 8 seconds");

        assertThat(facts().text("runtime.version")).isEqualTo("7.0.0");
        assertThat(slots()).hasSize(1);
        assertThat(launchers()).hasSize(2);
    }

    @Test
    @Order(5)
    void oneThatCanInstallAPluginButCouldNotBeUpgradedAgainIsRolledBack() throws IOException {
        Path runtime = copy("stuck");
        Path script = runtime.resolve("bin/tutti-agent");
        String blind = """
                touch '%s'
                [ -n "$BLIND" ] || BLIND=yes exec unshare --map-root-user --mount sh -c \\
                  'mount -t tmpfs -o ro none "$2/state/deployments/runtime.p@dev" && exec sh "$0" "$@"' "$0" "$@"
                set -eu""".formatted(app.staged("blind"));
        Files.writeString(script, Files.readString(script).replace("set -eu", blind));
        Path plugin = TestBundle.copyOf("plugins/tutti-ansible").saveAs(folder.resolve("meanwhile.jar"));
        fleet.tutti("agent", "upgrade", runtime, "--to", "p", "--no-wait").ok();
        Await.until(() -> assertThat(app.staged("blind")).exists());

        fleet.tutti("plugin", "install", plugin, "--to", "p").ok();

        Await.until(() -> assertThat(fleet.tutti("status", "runtime.p").out()).contains("rolled-back"));
        assertThat(facts().text("runtime.version")).isEqualTo("7.0.0");
    }

    @Test
    @Order(6)
    void aFactoryRuntimeThatStandsInAndCannotConnectMakesWayAgain() throws IOException {
        fleet.dev("stop", "p");
        Path starts = Files.writeString(home.resolve("state/runtimes/starts"), ".".repeat(12));
        relay.barred.set(true);

        Command.Result standIn = new Bench(folder)
                .begin(
                        "TUTTI_SUPERVISOR=init TUTTI_JAVA_OPTS=-Dtutti.trial.seconds=2 exec \"$1\" run \"$2\"",
                        OwnAgent.PROGRAM,
                        home)
                .result();

        relay.barred.set(false);
        assertThat(starts).doesNotExist();
        start();
        assertThat(standIn.exits(75).err()).contains("running the factory runtime", "trying the upgraded one again");
        assertThat(facts().text("runtime.version")).isEqualTo("7.0.0");
    }

    @Test
    @Order(7)
    void aRollbackOutlastsAKillAndItsStartIsOneProcessWithItsClassArchive() throws IOException {
        fleet.tutti("rollback", "runtime.p", "--to", "2").ok();
        List<Long> killed = launchers();
        fleet.kill("p");
        Await.until(() -> assertThat(killed).noneMatch(Await::isRunning));

        start();

        assertThat(launchers()).containsExactly(agent);
        assertThat(facts().text("plugin.dev.tutti.docker")).isEqualTo("10.0.0");
        assertThat(Files.readString(Path.of("/proc/" + agent + "/maps")))
                .containsPattern("state/runtimes/\\w+/classes.jsa");
    }

    @Test
    @Order(8)
    void anUndeployGoesBackToTheFactoryRuntimeAndFreesTheSlots() throws IOException {
        fleet.tutti("undeploy", "runtime.p", "--yes").ok();
        fleet.dev("stop", "p");
        start();

        Tree facts = facts();
        assertThat(facts.text("runtime.slot")).isEqualTo("factory");
        assertThat(facts.text("plugin.dev.tutti.docker")).isEqualTo("9.0.0");
        Await.until(() -> assertThat(slots()).isEmpty());
    }

    @Test
    @Order(9)
    void whatCannotWorkOrIsNotOnesOwnIsRefusedBeforeAnythingChanges() throws IOException {
        Path alien = copy("alien");
        byte[] header = new byte[20];
        header[0] = 0x7f;
        header[18] = 40;
        Files.write(Files.createDirectories(alien.resolve("jre/bin")).resolve("java"), header);
        assertThat(upgrade(alien).exits(1).err()).contains("Java is for arm, and p/1@dev is");
        assertThat(upgrade(app.model).exits(1).err()).contains("is not an agent's runtime: it has no bin/tutti-agent");
        assertThat(upgrade(app.save()).exits(1).err()).contains("is not a tar.gz");

        Path other = Path.of(
                fleet.dev("ps", "--json").json().where("name", "q@other").text("dir"));
        Files.writeString(other.resolve("agent.yaml"), "organisations: {dev: {delegate: true, grant: [bundles]}}");
        Path model = Files.writeString(folder.resolve("foreign.yaml"), """
                tosca_definitions_version: tosca_simple_yaml_1_3
                topology_template:
                  node_templates:
                    runtime:
                      type: tutti.nodes.Runtime
                      interfaces: {Standard: {create: {implementation: {primary: {type: tutti.artifacts.Runtime, file: foreign.yaml}}}}}
                """);
        fleet.tutti("deploy", model, "--name", "runtime.q", "--agent", "q@other")
                .exits(1);
        assertThat(fleet.tutti("--as", "other", "logs", "runtime.q@dev").ok().out())
                .contains("only other can change the runtime of q@other");

        fleet.dev("stop", "q@other");
        String cramped =
                "d=\"$1/state/deployments/runtime.q@other\"; mkdir -p \"$d\" && mount -t tmpfs -o size=9m none \"$d\"";
        var own = new OwnAgent(other, cramped);
        try (own) {
            Command tooLarge =
                    fleet.begin("--as", "other", "agent", "upgrade", copy("large"), "--to", "q", "--require-all");
            assertThat(tooLarge.result().exits(1).err()).containsPattern("needs about \\d+ MiB .* has 8 MiB free");
        }
        assertThat(other.resolve("state/runtimes")).doesNotExist();
    }

    private static void assertRolledBack(Command.Result result, String... reasons) {
        assertThat(result.exits(1).out()).contains("rolled-back");
        assertThat(result.err()).contains(reasons);
    }

    private static Command.Result upgrade(Path runtime) {
        return fleet.tutti("agent", "upgrade", runtime, "--to", "p");
    }

    private static void start() {
        fleet.dev("start", "p");
        agent = Long.parseLong(fleet.member("p").text("pid"));
    }

    private static Tree facts() {
        return fleet.tutti("agents", "--json")
                .ok()
                .json()
                .where("name", "p@dev")
                .get("facts");
    }

    /** The watched process, and those under it that are not the workload. */
    private static List<Long> launchers() {
        ProcessHandle watched = ProcessHandle.of(agent).orElseThrow();
        return Stream.concat(Stream.of(watched), watched.descendants())
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .map(ProcessHandle::pid)
                .toList();
    }

    private static List<Path> slots() throws IOException {
        return Disk.list(home.resolve("state/runtimes")).stream()
                .filter(Files::isDirectory)
                .toList();
    }

    private static String targetOf(Path link) {
        try {
            return Files.readSymbolicLink(link).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }

    private static Path copy(String name) throws IOException {
        return TestBundle.copyRuntimeTo(folder.resolve(name));
    }

    private static void run(Object... words) {
        new Command(fleet.home(), Stream.of(words).map(String::valueOf).toList())
                .result()
                .ok();
    }
}
