package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands on the two instances of a, and on another organisation's c. */
@Tag("fleet")
class JobsTest {
    private static LocalFleet fleet;

    @TempDir
    Path folder;

    @BeforeAll
    static void up() {
        fleet = new LocalFleet("a,c@other");
        fleet.dev("add", "a", "--label", "site=berlin");
    }

    @AfterAll
    static void down() {
        fleet.close();
    }

    private static String submit(Object... arguments) {
        return fleet.tutti(Stream.concat(Stream.of("job", "submit"), Stream.of(arguments))
                        .toArray())
                .ok()
                .out()
                .strip();
    }

    private static Map<String, String> statesOf(String job) {
        return fleet.tutti("job", "status", job, "--json")
                .ok()
                .json()
                .get("instances")
                .column("instance", "state");
    }

    @Test
    void runKeepsInstancesAndStreamsApartCarriesFilesAndLeavesNothingBehind() throws IOException {
        Command.Result both = fleet.tutti(
                        "run",
                        "a",
                        "--",
                        "sh",
                        "-c",
                        "printf '%s|' \"$@\"; echo oh >&2; exit $((7 * (TUTTI_INSTANCE - 1)))",
                        "sh",
                        "$HOME *",
                        "--",
                        "")
                .exits(1);
        assertThat(both.out().lines()).containsExactlyInAnyOrder("a/1: $HOME *|--||", "a/2: $HOME *|--||");
        assertThat(both.err()).contains("a/1: oh", "a/2: failed with exit code 7", "1 succeeded, 1 failed");

        byte[] large = new byte[3 << 20];
        new Random(1).nextBytes(large);
        Path given = Files.write(folder.resolve("large"), large);
        String script = "mkdir out; cp large out/copy; ln -s /etc/passwd out/link; yes | head -c 3000000";
        Tree result = fleet.tutti(
                        "run",
                        "a",
                        "--selector",
                        "(site=berlin)",
                        "--put",
                        given,
                        "--get",
                        "out",
                        "--into",
                        folder,
                        "--json",
                        "--",
                        "sh",
                        "-c",
                        script)
                .ok()
                .json();
        assertThat(result.get("instances").column("instance", "state"))
                .isEqualTo(Map.of("1", "skipped", "2", "succeeded"));
        Tree chosen = result.get("instances").where("instance", "2");
        assertThat(chosen.text("stdout").length()).isEqualTo(1 << 20);
        assertThat(chosen.text("note")).contains("cut off after 1 MiB", "out/link");
        assertThat(Files.mismatch(given, folder.resolve("2/out/copy"))).isEqualTo(-1);
        assertThat(folder.resolve("2/out/link")).doesNotExist();

        assertThat(fleet.tutti("run", "a", "--get", "../x", "--", "true")
                        .exits(1)
                        .err())
                .contains("not a path within");
        Path kept = fleet.folderOf("a/2").resolve("state/jobs/kept/" + result.text("id") + "@dev");
        Await.until(() -> assertThat(kept).doesNotExist());
    }

    @Test
    void outputComesWhileItRunsWithItsSecretsMaskedAndAnInterruptEndsIt() throws IOException {
        fleet.tutti(
                        "secret",
                        "set",
                        "key",
                        "--to",
                        "a",
                        "--file",
                        Files.writeString(folder.resolve("key"), "open sesame"))
                .ok();
        String script = "printf 'it is open '; sleep 1; echo sesame \"$KEY\"; sleep 600; : " + folder;
        Command run = fleet.begin("run", "a/1", "--secret", "KEY=key", "--", "sh", "-c", script);
        Await.until(() -> assertThat(run.outSoFar()).endsWith("\n"));
        run.process().destroy();
        Command.Result result = run.result();
        assertThat(result.out()).isEqualTo("it is *********** ***********\n");
        assertThat(result.err()).contains("a/1: cancelled");
        assertThat(Await.processesMentioning(folder.toString())).isEmpty();
    }

    @Test
    void oneInstancesExitCodeIsPassedOnUnlessItIsOneOfTuttis() {
        fleet.tutti("run", "a", "--selector", "(site=berlin)", "--", "no-such-program")
                .exits(127);
        assertThat(fleet.tutti("run", "a/1", "--", "sh", "-c", "exit 3")
                        .exits(1)
                        .err())
                .contains("failed with exit code 3");
    }

    @Test
    @Tag("slow")
    void aJobWaitsForItsGatewayOutlivesItsAgentAndNeverRunsTwice() throws IOException {
        Path runs = folder.resolve("runs");
        Path go = folder.resolve("go");
        Path state = fleet.folderOf("a").resolve("state");
        fleet.dev("stop", "a/1");
        String job = submit(
                "a/1",
                "--",
                "sh",
                "-c",
                "echo ran >> \"$0\"; until [ -e \"$1\" ]; do sleep 0.1; done; echo bye; exit 7",
                runs,
                go);
        String cancelled = submit("a/1", "--", "touch", folder.resolve("cancelled"));
        String expired = submit("a/1", "--expires", "1s", "--", "touch", folder.resolve("expired"));
        fleet.tutti("job", "cancel", cancelled).ok();
        assertThat(fleet.tutti("job", "clean", job).exits(1).err()).contains("has not ended");

        fleet.dev("start", "a/1");
        Await.until(() -> assertThat(runs).exists());
        fleet.kill("a/1");
        Files.createFile(go);
        fleet.dev("start", "a/1");
        Command.Result output = fleet.tutti("job", "output", job, "--follow").exits(7);
        assertThat(output.out()).isEqualTo("bye\n");
        assertThat(output.err()).contains("exit code 7");

        // A new life finds the order on the broker, and no ledger.
        fleet.dev("stop", "a/1");
        Disk.REAL.delete(state.resolve("jobs"));
        Files.delete(state.resolve("incarnation.json"));
        fleet.dev("start", "a/1");
        assertThat(fleet.tutti("run", "a/1", "--max-time", "1s", "--", "sleep", "600")
                        .exits(1)
                        .err())
                .contains("timed-out");
        assertThat(fleet.tutti("job", "list", "--json").ok().json().column("id", "state"))
                .containsAllEntriesOf(Map.of(job, "failed", cancelled, "cancelled", expired, "expired"));
        assertThat(runs).hasContent("ran");
        assertThat(folder.resolve("cancelled")).doesNotExist();
        assertThat(folder.resolve("expired")).doesNotExist();
        fleet.tutti("job", "clean", job).ok();
        assertThat(fleet.tutti("job", "status", job).exits(1).err()).contains("there is no job");
    }

    @Test
    void anotherOrganisationsJobNeedsApprovalOrDelegationAndOnlyApprovalReleasesItsOutput() throws IOException {
        Path script = Files.writeString(folder.resolve("check.sh"), "echo hello; id -u > uid\n");
        String job = submit("c@other", "--put", script, "--get", "uid", "--", "sh", "check.sh");
        Await.until(() -> assertThat(statesOf(job)).containsEntry("1", "awaiting-approval"));
        assertThat(fleet.tutti("job", "approve", job + "@dev", "--as", "other")
                        .exits(1)
                        .out())
                .contains("sh check.sh", "+echo hello");
        fleet.tutti("job", "approve", job + "@dev", "--as", "other", "--yes").ok();
        assertThat(fleet.tutti("job", "output", job, "--follow", "--into", folder)
                        .ok()
                        .out())
                .isEqualTo("c/1: hello\n");
        assertThat(Files.readString(folder.resolve("1/uid")).strip()).isNotEqualTo("0");

        Path settings = fleet.folderOf("c@other").resolve("agent.yaml");
        Files.writeString(
                settings,
                "organisations: {dev: {delegate: true, user: '%s'}}".formatted(Files.getAttribute(folder, "unix:uid")));
        Command.Result delegated =
                fleet.tutti("run", "c/1@other", "--", "echo", "private").ok();
        assertThat(delegated.out()).isEmpty();
        assertThat(delegated.err()).contains("its output stays within other");
        Await.until(() -> assertThat(fleet.tutti("audit", "--as", "other").ok().out())
                .contains("approve-job " + job)
                .containsPattern("succeeded.*job " + job + "@dev; approved by")
                .doesNotContain("check.sh"));
    }

    @Test
    @Tag("slow")
    void policiesAndFourEyesHoldAJobBackAndABrokersOlderStateDoesNotRunItAgain() throws IOException {
        Path rules = Files.writeString(
                folder.resolve("rules.yaml"),
                "rules: {calm: {when: \"action == 'job' && request.operation == 'uname'\", deny: not today}}");
        fleet.tutti("policy", "set", rules).ok();
        assertThat(fleet.tutti("run", "a", "--selector", "(site=nowhere)", "--", "uname")
                        .exits(1)
                        .err())
                .contains("not today");
        fleet.tutti("policy", "clear").ok();

        Path runs = folder.resolve("runs");
        Path settings = fleet.folderOf("a").resolve("agent.yaml");
        Files.writeString(settings, "four_eyes: true");
        String job = submit("a/1", "--", "sh", "-c", "echo ran >> \"$0\"", runs);
        String rejected = submit("a/1", "--", "sh", "-c", "echo rejected >> \"$0\"", runs);
        assertThat(fleet.tutti("job", "approve", job, "--yes").exits(1).err()).contains("another person");
        assertThat(statesOf(job)).containsEntry("1", "awaiting-approval");
        fleet.tutti("job", "reject", rejected, "--reason", "not now").ok();
        assertThat(fleet.tutti("job", "output", rejected, "--follow").exits(1).err())
                .contains("not now");

        Path broker = fleet.folderOf("broker");
        Path store = broker.resolve(LocalFleet.BROKER.equals("embedded") ? "retained" : "mosquitto.db");
        fleet.dev("stop", "broker");
        new Command(folder, List.of("cp", "-a", store.toString(), "older"))
                .result()
                .ok();
        fleet.dev("start", "broker");
        Files.writeString(settings, "four_eyes: false");
        fleet.tutti("job", "output", job, "--follow").ok();
        fleet.tutti("job", "clean", job).ok();
        fleet.dev("stop", "broker");
        fleet.dev("stop", "a/1");
        Disk.REAL.delete(store);
        new Command(folder, List.of("cp", "-a", "older", store.toString()))
                .result()
                .ok();
        // Of a pair this node starts first, so the other copies it.
        fleet.dev("start");
        fleet.tutti("run", "a", "--require-all", "--", "true").ok();
        assertThat(statesOf(job)).containsKey("1");
        assertThat(runs).hasContent("ran");
    }
}
