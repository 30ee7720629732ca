package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The operator's home and the broker's store are lost, and the gateways run on. */
@Tag("fleet")
class BackupTest {
    @TempDir
    Path folder;

    private LocalFleet fleet;
    private App app;
    private Path file;
    private Path passphrase;

    @BeforeEach
    void up() throws IOException {
        fleet = new LocalFleet("a,b");
        app = new App(fleet, folder);
        file = folder.resolve("the backup");
        passphrase = Files.writeString(folder.resolve("passphrase"), "correct horse\n");
    }

    @AfterEach
    void down() {
        fleet.close();
    }

    private Command.Result org(String command) {
        return fleet.tutti("org", command, file, "--passphrase-file", passphrase);
    }

    private Path invite(String person) {
        Path invitation = folder.resolve(person + ".json");
        fleet.tutti("org", "add", person, "--role", "deploy", "--out", invitation)
                .ok();
        Command.tutti(folder.resolve(person), "org", "join", invitation)
                .result()
                .ok();
        return folder.resolve(person);
    }

    /** The local fleet's gateways live in the home's {@code dev} folder, which stays. */
    private void loseHomeAndBroker() throws IOException {
        fleet.kill("broker");
        fleet.wipeBroker();
        for (Path part : Disk.list(fleet.home())) {
            if (!part.endsWith("dev")) {
                Disk.REAL.delete(part);
            }
        }
    }

    private Map<String, String> online() {
        return fleet.tutti("agents", "--json").ok().json().column("name", "online");
    }

    @Test
    @Tag("slow")
    void aFreshBackupUpdatesWhatAnotherHasDeployedAndSoCanSomeoneWithNoBackup() throws IOException {
        Path deployer = invite("deployer");
        Path newcomer = invite("newcomer");
        Command.tutti(
                        deployer,
                        "deploy",
                        app.node("db", "a").client("web", "b", "db").save(),
                        "--name",
                        app.id)
                .result()
                .ok();
        assertThat(org("backup").ok().err()).isEmpty();
        assertThat(org("restore").exits(1).err()).contains("is in use");
        String gateway = fleet.member("a").text("pid");

        loseHomeAndBroker();
        Files.writeString(passphrase, "wrong horse");
        assertThat(org("restore").exits(1).err()).contains("the passphrase does not open");
        Files.writeString(passphrase, "correct horse");
        assertThat(org("restore").ok().err()).isEmpty();
        Await.until(() -> assertThat(online()).doesNotContainValue("false"));

        app.forgetEvents().node("extra", "b");
        assertThat(app.deploy().ok().err()).doesNotContain("warning");
        assertThat(app.operations()).containsExactly("extra create", "extra configure", "extra start");

        fleet.kill("broker");
        assertThat(org("backup").ok().err()).contains("could not fetch what others have deployed");
        fleet.wipeBroker();
        Await.until(() -> assertThat(online()).doesNotContainValue("false"));
        Path model = app.forgetEvents()
                .node("extra", "b", "properties: {setting: s2}")
                .save();
        assertThat(Command.tutti(newcomer, "deploy", model, "--name", app.id)
                        .result()
                        .ok()
                        .out())
                .contains("revision 3");
        assertThat(app.operations()).containsExactly("extra stop", "extra configure", "extra start");
        assertThat(fleet.member("a").text("pid")).isEqualTo(gateway);
    }

    @Test
    @Tag("slow")
    void aStaleBackupKeepsTheNodesGatewaysAndRevocationsThatCameAfterIt() throws IOException {
        Path leaver = invite("leaver");
        app.node("db", "a").client("web", "b", "db").deploy().ok();
        org("backup").ok();

        fleet.dev("add", "late", "--label", "site=berlin");
        app.node("cache", "a").node("queue", "b").node("store", "late").deploy().ok();
        app.node("db", "a", "properties: {setting: s2}").deploy().ok();
        fleet.tutti("org", "remove", "leaver").ok();
        String gateway = fleet.member("a").text("pid");
        fleet.dev("stop", "b");
        loseHomeAndBroker();
        org("restore").ok();
        Await.until(() -> {
            fleet.tutti("org", "publish").ok();
            assertThat(online()).containsEntry("a@dev", "true").containsEntry("late@dev", "true");
        });

        app.forgetEvents().node("cache", "a", "properties: {setting: s2}");
        assertThat(app.run("retry").exits(1).err()).contains("agents have revision 3");
        assertThat(app.deploy("--yes").exits(1).err()).contains("no word from b", "--overwrite b");
        fleet.dev("start", "b");
        Await.until(() -> assertThat(online()).doesNotContainValue("false"));
        assertThat(app.without("queue").deploy().exits(1).err()).contains("queue on b", "--yes");
        assertThat(app.events()).isEmpty();

        assertThat(app.node("queue", "b").deploy().ok().out()).contains("revision 4");
        assertThat(app.operations()).containsExactly("cache stop", "cache configure", "cache start");
        assertThat(fleet.member("a").text("pid")).isEqualTo(gateway);

        assertThat(fleet.tutti("org", "list").ok().out()).contains("late/1@dev").doesNotContain("leaver");
        assertThat(Command.tutti(leaver, "undeploy", app.id, "--yes", "--timeout", 2)
                        .result()
                        .code())
                .isNotZero();
        assertThat(fleet.tutti("agent", "replace", "late", "--out", folder.resolve("spare"), "--json")
                        .ok()
                        .json()
                        .get("labels")
                        .text("site"))
                .isEqualTo("berlin");
        assertThat(app.operations()).hasSize(3);
    }
}
