package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a restored gateway, a wiped broker and a cut link do to peers and to jobs. */
@Tag("fleet")
class SetbacksTest {
    private static LocalFleet fleet;

    @TempDir
    Path folder;

    @BeforeAll
    static void up() {
        fleet = new LocalFleet("a,b");
    }

    @AfterAll
    static void down() {
        fleet.close();
    }

    private void copy(Path from, Path to) throws IOException {
        Disk.REAL.delete(to);
        new Command(folder, List.of("cp", "-a", from.toString(), to.toString()))
                .result()
                .ok();
    }

    @Test
    @Tag("slow")
    void aGatewayThatIsRestoredFromACopyIsHeardByItsPeersAndRunsNoJobAgain() throws IOException {
        Path state = fleet.folderOf("a").resolve("state");
        Path runs = folder.resolve("runs");
        App app = new App(fleet, folder).node("db", "a").client("web", "b", "db");
        app.deploy().ok();
        fleet.dev("stop", "a");
        copy(state, folder.resolve("copy"));
        fleet.dev("start", "a");
        fleet.dev("stop", "a");
        fleet.dev("start", "a");
        String job = fleet.tutti("job", "submit", "a", "--", "sh", "-c", "echo ran | tee -a \"$0\"", runs)
                .ok()
                .out()
                .strip();
        fleet.tutti("job", "output", job, "--follow").ok();

        fleet.dev("stop", "a");
        copy(folder.resolve("copy"), state);
        fleet.dev("start", "a");

        app.node("cache", "a")
                .client("shop", "b", "cache")
                .deploy("--timeout", 30)
                .ok();
        assertThat(app.operationsOf("db")).containsExactly("create", "configure", "start");
        assertThat(app.run("logs", "cache").ok().out()).contains("cache runs start");
        fleet.tutti("run", "a", "--", "true").ok();
        assertThat(fleet.tutti("job", "output", job, "--follow").ok().out()).isEqualTo("ran\n");
        assertThat(runs).hasContent("ran");
    }

    @Test
    @Tag("slow")
    void aJobThatTheBrokerHasLostIsMissedAndResentAndItsFilesResumeAfterACutLink() throws IOException {
        int size = 12 << 20;
        byte[] bytes = new byte[size];
        new Random(1).nextBytes(bytes);
        Path given = Files.write(folder.resolve("given"), bytes);
        try (var relay = new Relay(fleet, "b")) {
            fleet.dev("stop", "b");
            String job = fleet.tutti("job", "submit", "b", "--put", given, "--get", "back", "--", "mv", "given", "back")
                    .ok()
                    .out()
                    .strip();
            fleet.dev("stop", "broker");
            fleet.wipeBroker();

            assertThat(fleet.tutti("job", "status", job).exits(1).err()).contains("tutti job resend " + job);
            assertThat(fleet.tutti("job", "list").ok().err()).contains(job, "tutti job resend");
            Files.writeString(given, "changed");
            assertThat(fleet.tutti("job", "resend", job).exits(1).err()).contains("have changed", given.toString());
            Files.write(given, bytes);
            fleet.tutti("job", "resend", job).ok();

            relay.cutAt.set(relay.toAgent.get() + size * 3L / 4);
            relay.cutReturnAt.set(relay.fromAgent.get() + size * 3L / 4);
            fleet.dev("start", "b");
            fleet.tutti("job", "output", job, "--follow", "--into", folder).ok();

            assertThat(Files.mismatch(given, folder.resolve("1/back"))).isEqualTo(-1);
            assertThat(List.of(relay.cutAt.get(), relay.cutReturnAt.get())).containsOnly(Long.MAX_VALUE);
            assertThat(List.of(relay.toAgent.get(), relay.fromAgent.get())).allMatch(sent -> sent < size * 1.4);
        }
    }
}
