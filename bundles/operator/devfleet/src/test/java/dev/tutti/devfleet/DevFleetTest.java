package dev.tutti.devfleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tutti.broker.Broker;
import dev.tutti.client.Home;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Labels;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes and a real broker. The agent is a script that starts one workload, as an agent would. */
class DevFleetTest {
    private static final String AGENT = """
            #!/bin/sh
            if [ ! -e workload ]; then
                TUTTI_DATA="$2/state/data" setsid sh -c 'env -i sleep 600 & echo $$ $! > workload; wait' &
            fi
            echo "$1 with $(command -v java)"
            exec sleep 600
            """;

    @TempDir
    Path folder;

    private Home home;
    private DevFleet fleet;

    @BeforeEach
    void install() throws IOException {
        Path agent = Files.createDirectories(folder.resolve("agent/bin")).resolve("tutti-agent");
        Files.setPosixFilePermissions(Files.writeString(agent, AGENT), PosixFilePermissions.fromString("rwx------"));
        home = new Home(folder.resolve("home"));
        fleet = new DevFleet(home, folder);
    }

    @AfterEach
    void down() throws IOException {
        fleet.down();
    }

    @Test
    void everyNameGetsAnInstanceThatTheFleetKnows() throws Exception {
        assertThat(fleet.up(List.of("c@other", "a", "a"), Broker.MOSQUITTO))
                .map(Instance::toString)
                .containsExactly("c/1@other", "a/1@dev", "a/2@dev");
        assertThat(fleet.add("a", Map.of("site", "berlin"))).containsExactly(Instance.parse("a/3@dev"));

        assertThat(home.organisations()).containsExactly("dev", "other");
        assertThat(fleet.ps()).map(Member::name).containsExactly("a@dev", "a@dev", "a@dev", "c@other", "broker");
        assertThat(fleet.ps()).map(Member::pid).doesNotContainNull();
        Member added = fleet.ps().get(2);
        assertThat(Labels.readFrom(added.dir()).values()).isEqualTo(Map.of("site", "berlin"));
        assertThat(Credentials.readFrom(added.dir()).name()).isEqualTo("a/3@dev");
        assertThat(Fleet.readFrom(added.dir())).isEqualTo(Fleet.readFrom(home.folder()));
        await().untilAsserted(() -> assertThat(fleet.lastOutput(added))
                .isEqualTo("run with " + System.getProperty("java.home") + "/bin/java"));
    }

    @Test
    void stopLeavesWorkloadsAndDownLeavesNothing() throws Exception {
        fleet.up(List.of("a", "b"), Broker.MOSQUITTO);
        List<Pid> workloads = workloadsOf(fleet.ps().get(0));
        List<Pid> members = fleet.ps().stream()
                .map(member -> Pid.of(member.pid()).orElseThrow())
                .toList();

        fleet.stop("a");
        assertThat(members).map(Pid::alive).containsExactly(false, true, true);
        assertThat(workloads).allMatch(Pid::alive);

        fleet.down();
        assertThat(members).noneMatch(Pid::alive);
        assertThat(workloads).noneMatch(Pid::alive);
        assertHomeIsVacant();
    }

    @Test
    void startBringsBackOnlyWhatIsNotRunning() throws Exception {
        fleet.up(List.of("a", "a"), Broker.MOSQUITTO);
        ProcessHandle.of(fleet.ps().get(1).pid()).orElseThrow().destroyForcibly();
        await().until(() -> fleet.ps().get(1).pid() == null);
        assertThat(fleet.start("a/1")).isEmpty();
        assertThat(fleet.start("a@dev")).containsExactly(Instance.parse("a/2@dev"));
        assertThatThrownBy(() -> fleet.up(List.of("a"), Broker.MOSQUITTO)).hasMessageContaining("already up");

        fleet.stop("a");
        fleet.stop("broker");
        assertThatThrownBy(() -> fleet.up(List.of("a"), Broker.MOSQUITTO))
                .hasMessageContainingAll("dev start", "dev down");
        assertThat(fleet.startAll()).hasSize(2);
        assertThat(fleet.ps()).map(Member::pid).doesNotContainNull();
    }

    @Test
    void aReusedPidIsNotTakenForAMember() throws Exception {
        fleet.up(List.of("a"), Broker.MOSQUITTO);
        fleet.stop("a");
        Path file = fleet.ps().get(0).dir().resolve("pid.json");
        Files.write(
                file,
                Json.write(new Pid(
                        ProcessHandle.current().pid(),
                        Json.read(Pid.class, file).birth())));
        assertThat(fleet.ps().get(0).pid()).isNull();
    }

    @Test
    void aProcessThatIgnoresTheRequestIsKilledAndItsZombieCountsAsEnded() throws Exception {
        Process parent = new ProcessBuilder("sh", "-c", "trap '' TERM; sleep 600 & echo $!; exec sleep 600").start();
        try {
            Pid child =
                    Pid.of(Long.parseLong(parent.inputReader(UTF_8).readLine())).orElseThrow();
            await().until(() -> parent.info().command().orElse("").endsWith("sleep"));
            Pid.end(List.of(child), Duration.ofMillis(50));
            assertThat(Path.of("/proc/" + child.number())).exists();
            assertThat(child.alive()).isFalse();
        } finally {
            parent.destroyForcibly();
        }
    }

    @Test
    void aBrokerThatCannotStartLeavesNothingBehind() throws Exception {
        assertThatThrownBy(() -> fleet.up(List.of("a"), Broker.EMBEDDED))
                .hasMessageContainingAll("the broker did not start", "EmbeddedBroker");
        assertHomeIsVacant();
    }

    @Test
    void anotherFleetsIdentityIsNeverTouched() throws Exception {
        Credentials own = Authority.create(home.authorityOf("dev"), "dev").enrol(Instance.parse("operators/me@dev"));
        home.add(own);
        assertThatThrownBy(() -> fleet.up(List.of("a"), Broker.MOSQUITTO)).hasMessageContaining("TUTTI_HOME");
        fleet.down();
        assertThat(Credentials.readFrom(home.folderOf("dev"))).isEqualTo(own);
    }

    @Test
    void mistakesSayHowToMendThem() throws Exception {
        assertThatThrownBy(() -> fleet.stop("a")).hasMessageContaining("tutti dev up");
        assertThatThrownBy(() -> fleet.startAll()).hasMessageContaining("tutti dev up");
        assertThatThrownBy(() -> fleet.up(List.of("operators"), Broker.MOSQUITTO))
                .hasMessageContaining("reserved");
        fleet.up(List.of("a"), Broker.MOSQUITTO);
        assertThatThrownBy(() -> fleet.start("a/2")).hasMessageContaining("it has a/1@dev, broker");
        assertThatThrownBy(() -> fleet.add("a@other", Map.of())).hasMessageContaining("no organisation 'other'");
    }

    private void assertHomeIsVacant() throws IOException {
        assertThat(fleet.ps()).isEmpty();
        assertThat(home.organisations()).isEmpty();
        assertThat(List.of(home.folder().resolve("dev"), home.folder().resolve(Fleet.FILE), home.folderOf("dev")))
                .noneMatch(Files::exists);
    }

    private static List<Pid> workloadsOf(Member agent) {
        String pids = await().ignoreExceptions()
                .until(() -> Files.readString(agent.dir().resolve("workload")), text -> text.endsWith("\n"));
        return Arrays.stream(pids.strip().split(" "))
                .map(pid -> Pid.of(Long.parseLong(pid)).orElseThrow())
                .toList();
    }
}
