package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From the package to gateways that run it. */
@Tag("slow")
@Tag("fleet")
class GatewayImageTest {
    private static final List<String> GATEWAYS = List.of("north", "south");
    private static final String MODEL = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                till:
                  type: tutti.nodes.Process
                  properties:
                    command: [sh, -c, 'echo "$TUTTI_INSTANCE $$" >>/var/lib/tutti/tills; exec sleep 3600']
                sign:
                  type: tosca.nodes.Root
                  interfaces: {Standard: {create: größe.sh}}
            """;

    private static Bench bench;
    private static LocalFleet fleet;
    private static Path runtime;

    private final List<Command> running = new ArrayList<>();

    @BeforeAll
    static void packageTheAgent(@TempDir Path folder) {
        bench = new Bench(folder);
        runtime =
                bench.packaged("--no-deb", bench.sh("dpkg --print-architecture").strip());
        fleet = new LocalFleet("office");
    }

    @AfterEach
    void cutThePower() {
        running.forEach(each -> each.process().destroyForcibly().onExit().join());
    }

    @AfterAll
    static void closeTheFleet() {
        fleet.close();
    }

    @Test
    void twoCopiesOfAReadOnlyRootWithNoJavaEnrolTakeADeploymentAndSurviveUpgrades() throws IOException {
        assertThat(Files.size(runtime)).isLessThanOrEqualTo(35 << 20);
        Path root = minimalRoot("root");
        assertThat(image(root, "store").exits(1).err()).contains("has no Java", "--runtime tutti-agent-VERSION-");
        Path settings = Files.writeString(bench.path("agent.yaml"), "labels: {model: mini}\n");
        assertThat(image(root, "store", "--runtime", runtime, "--uses", 2, "--settings", settings)
                        .ok()
                        .out())
                .contains("can enrol 2 gateways", "It has no systemd");

        GATEWAYS.forEach(name -> boot(root, name));
        Await.until(() -> {
            fleet.tutti("agent", "accept", "--all").ok();
            assertThat(online("(model=mini)")).containsExactlyInAnyOrderElementsOf(GATEWAYS);
        });
        bench.sh("mkdir model; echo \"$1\" >model/service.yaml; echo 'touch $TUTTI_DATA/größe' >model/größe.sh", MODEL);
        fleet.tutti("deploy", bench.path("model"), "--name", "shop", "--agent", "store", "--require-all")
                .ok();
        Await.until(() -> assertThat(bench.sh("cat */state/tills").lines()).hasSize(2));
        String tills = bench.sh("cat */state/tills");
        assertThat(tills).contains(GATEWAYS);
        assertThat(bench.sh("find */state -name größe").lines()).hasSize(2);
        assertThat(archivesInUse()).containsExactly("/opt/tutti/classes.jsa", "/opt/tutti/classes.jsa");

        bench.sh("tar -xzf \"$1\"; echo '# A later one.' >>tutti-agent/bin/tutti-agent", runtime);
        upgrade().ok();
        List<String> upgraded = archivesInUse();
        assertThat(upgraded).hasSize(2).allMatch(archive -> archive.startsWith("/var/lib/tutti/"));

        bench.sh("sed -i s/launcher.Launcher/launcher.Missing/ tutti-agent/bin/tutti-agent");
        assertThat(upgrade().exits(1).err()).contains("launcher.Missing");
        Await.until(() -> assertThat(archivesInUse()).isEqualTo(upgraded));
        Await.until(() -> assertThat(online("(model=mini)")).hasSize(2));
        assertThat(bench.sh("cat */state/tills")).isEqualTo(tills);
        assertThat(processes()
                        .filter(process ->
                                process.info().commandLine().orElse("").endsWith("3600")))
                .hasSize(2);

        fleet.tutti("undeploy", "shop", "--yes", "--require-all").ok();
        assertThat(processes())
                .noneMatch(process -> process.info().commandLine().orElse("").endsWith("3600"));
    }

    @Test
    void aPartitionedImageChangesInItsRootAloneAndHoldsWhatAnOverlayDoes() throws IOException {
        bench.sh("""
                truncate -s 160M pi.img; printf 'start=4M,size=16M,type=c\\nstart=20M,type=83' | sfdisk -q pi.img
                mkfs.fat --offset 8192 pi.img 16384; mke2fs -q -t ext4 -d "$1" -E offset=20971520 pi.img 140M
                mke2fs -q -t ext4 -d "$1" small.img 40M
                """, minimalRoot("pi"));
        String before = bench.sh("head -c 20M pi.img | cksum");
        Path faulty = Files.writeString(bench.path("faulty.yaml"), "four_eye: true\n");
        assertThat(image(bench.path("pi.img"), "refused", "--runtime", runtime, "--settings", faulty)
                        .exits(1)
                        .err())
                .contains("faulty.yaml:1:1");
        assertThat(image(bench.path("small.img"), "refused", "--runtime", runtime)
                        .exits(1)
                        .err())
                .contains("make it larger");
        assertThat(fleet.tutti("org", "list").ok().out()).doesNotContain("refused");

        image(bench.path("pi.img"), "pump", "--runtime", runtime).ok();
        image(bench.path("overlay.tar.gz"), "pump", "--runtime", runtime, "--overlay")
                .ok();

        assertThat(bench.sh("head -c 20M pi.img | cksum")).isEqualTo(before);
        assertThat(bench.sh("""
                        mkdir flashed; debugfs -R 'rdump / flashed' pi.img?offset=20971520
                        tar -xzf overlay.tar.gz -C pi; diff -r --no-dereference -x tutti -x lost+found pi flashed
                        diff -r {pi,flashed}/opt; ls flashed/etc/tutti
                        """).lines()).containsExactly("bootstrap.json", "directories.json", "fleet.json");
    }

    @Test
    void theUnitIsSoundAndTheAgentFeedsItsWatchdogBothBeforeAndAfterItIsAccepted() throws IOException {
        Path agent = Command.CHECKOUT.resolve("runtime-assembly/operator/target/tutti/agent");
        Command.Result verified = bench.begin("""
                        sed "s#/opt/tutti#$1#" "$1/systemd/tutti-agent.service" >tutti-agent.service
                        systemd-analyze verify ./tutti-agent.service
                        """, agent).result().ok();
        assertThat(verified.err()).doesNotContain("tutti-agent");
        // Any other mode would end the workloads with the agent.
        assertThat(Files.readAllLines(bench.path("tutti-agent.service"))).contains("KillMode=process");

        Command systemd = start("exec python3 \"$1\" notify", Bench.SCRIPTS.resolve("notify.py"));
        fleet.tutti("agent", "bootstrap", "watched", "--out", bench.path("seed"))
                .ok();
        Command service = start("""
                mkdir watched; export NOTIFY_SOCKET=$PWD/notify WATCHDOG_USEC=1000000 TUTTI_SEEDS=$PWD/seed
                exec "$1/bin/tutti-agent" run watched
                """, agent);
        // The unit heeds its main process alone.
        String sign = service.process().pid() + " READY=1 WATCHDOG=1";
        Await.until(() ->
                assertThat(systemd.errSoFar().lines().filter(sign::equals)).hasSizeGreaterThan(2));

        Await.until(() -> {
            fleet.tutti("agent", "accept", "--all").ok();
            assertThat(online("(name=watched@dev)")).hasSize(1);
        });
        long signs = systemd.errSoFar().lines().filter(sign::equals).count();
        Await.until(
                () -> assertThat(systemd.errSoFar().lines().filter(sign::equals).count())
                        .isGreaterThan(signs + 2));
    }

    private static Path minimalRoot(String name) {
        bench.sh("sh \"$1\" \"$2\"", Bench.SCRIPTS.resolve("minimal-root.sh"), name);
        return bench.path(name);
    }

    private static Command.Result image(Path root, String agent, Object... options) {
        return fleet.tutti(Stream.concat(Stream.of("agent", "image", root, "--agent", agent), Stream.of(options))
                .toArray());
    }

    private static Command.Result upgrade() {
        return fleet.tutti("agent", "upgrade", bench.path("tutti-agent"), "--to", "store", "--require-all");
    }

    private void boot(Path root, String name) {
        start("""
                mkdir -p "$2"/{state,boot/tutti}; echo "name: $2" >"$2/boot/tutti/agent.yaml"; cp -a "$1" "$2/root"
                exec unshare --mount --pid --kill-child sh "$3" "$2/root" "$2"
                """, root, name, Bench.SCRIPTS.resolve("boot.sh"));
    }

    private Command start(String script, Object... arguments) {
        Command command = bench.begin(script, arguments);
        running.add(command);
        return command;
    }

    private static List<String> online(String filter) {
        return fleet.tutti("agents", "(&(online=true)" + filter + ")", "--json").ok().json().items().stream()
                .map(gateway -> gateway.text("instance"))
                .toList();
    }

    private Stream<ProcessHandle> processes() {
        return running.stream().flatMap(gateway -> gateway.process().descendants());
    }

    /** A JVM maps a class-data archive only if it finds it valid. */
    private List<String> archivesInUse() {
        return bench.sh("""
                        for pid; do grep -soE -m 1 '/(opt/tutti|var/lib/tutti/.*[0-9a-f]{8})/classes.jsa' "/proc/$pid/maps" || :; done
                        """, processes().map(ProcessHandle::pid).toArray())
                .lines()
                .toList();
    }
}
