package dev.tutti.itest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The audit trail of two organisations, from what their agents did to what an auditor is handed. */
@Tag("fleet")
class AuditTest {
    private static final String VALUE = "not-for-the-trail";

    @TempDir
    Path folder;

    @Test
    void itTellsWhoAskedWhoApprovedAndWhatRanAlsoOfflineAndShowsWhereItHasBeenTamperedWith() throws IOException {
        try (var fleet = new LocalFleet("a,b@other")) {
            var app = new App(fleet, folder)
                    .node("db", "a", "properties: {setting: " + VALUE + "}")
                    .node("guest", "b");
            Files.writeString(
                    app.save(),
                    Files.readString(app.save())
                            .replace("members: [guest]", "members: [guest], properties: {agent: b@other}"));
            app.set("db.start.hang");
            fleet.tutti("deploy", app.model.resolve("service.yaml"), "--name", app.id, "--no-wait")
                    .ok();
            fleet.tutti("approve", app.id + "@dev", "--as", "other", "--yes").ok();
            app.awaitOperation("db start");
            app.awaitOperation("guest start");
            fleet.tutti("shell", "b", "--as", "other", "-c", "echo " + VALUE).ok();

            // With no broker, the agent is killed in an operation, runs it again, and is killed before it has signed.
            fleet.tutti("audit", "--as", "other").ok();
            fleet.dev("stop", "broker");
            fleet.kill("a");
            app.forgetEvents().clear("db.start.hang").set("db.start.fail");
            fleet.dev("start", "a");
            Await.until(
                    () -> assertThat(FleetTest.everythingIn(fleet.folderOf("a").resolve("state/deployments")))
                            .contains("\"exitCode\":\"7\""));
            fleet.kill("a");
            fleet.wipeBroker();
            fleet.dev("start", "a");
            Await.until(() ->
                    assertThat(fleet.tutti("audit", app.id).ok().out()).contains("failed (7)", "run guest start"));

            Path export = folder.resolve("trail.jsonl");
            fleet.tutti("agent", "revoke", "a").ok();
            Tree trail = fleet.tutti("audit", "--export", export, "--json").ok().json();
            assertThat(told(trail, "a/1@dev"))
                    .containsExactly(
                            "accept",
                            "run db create succeeded",
                            "run db configure succeeded",
                            "run db start interrupted",
                            "run db start failed");
            assertThat(told(trail, "b/1@other"))
                    .containsExactly(
                            "accept",
                            "run guest create succeeded",
                            "run guest configure succeeded",
                            "run guest start succeeded",
                            "arrive");
            Tree entries = trail.get("entries");
            String deployer = entries.where("act", "deploy").text("by");
            assertThat(deployer).endsWith("@dev");
            assertThat(entries.where("act", "accept").text("by")).isEqualTo(deployer);
            assertThat(entries.where("act", "revoke").text("subject")).isEqualTo("a/1@dev");
            assertThat(trail.get("chains").where("writer", "a/1@dev").text("revoked"))
                    .isEqualTo("true");
            assertThat(Files.readString(export)).doesNotContain(VALUE, "cannot start", "approvers", "shell");

            try (var served = new Served(fleet, "--as", "other")) {
                Await.until(() -> served.get("/api/audit"));
                Tree hosts = served.get("/api/audit");
                assertThat(hosts.text("verified")).isEqualTo("true");
                assertThat(hosts.toString()).doesNotContain(VALUE, "a/1@dev");
                assertThat(told(hosts, "b/1@other")).contains("request shell run done");
                String approver = hosts.get("entries").where("act", "approve").text("by");
                assertThat(hosts.get("entries").where("act", "accept").text("approvers"))
                        .isEqualTo("[" + approver.replace("@other", "") + "]");
                assertThat(served.get("/api/audit?limit=1&deployment=" + app.id + "@dev")
                                .get("entries")
                                .items())
                        .hasSize(1);
                assertThat(served.send(served.request("/api/audit?since=yesterday"))
                                .statusCode())
                        .isEqualTo(400);
                assertThat(served.send(served.withoutToken("/api/audit")).statusCode())
                        .isEqualTo(401);
            }

            checkOffline(export, fleet.home().resolve("fleet.json"));
            checkSettingBack(fleet, app);

            Path kept = Disk.list(Disk.list(fleet.home().resolve("organisations/dev/audit/read"))
                            .get(0))
                    .get(0);
            Files.writeString(kept, Files.readString(kept).replace("create", "delete"));
            assertThat(fleet.tutti("audit", "--local").exits(1).err())
                    .contains("edit: a/1@dev", kept + " does not verify");
        }
    }

    /** A gateway and a home that come back from older copies have signed less than the broker has. */
    private static void checkSettingBack(LocalFleet fleet, App app) throws IOException {
        fleet.tutti("allow", "1@dev", "--on", "b", "--as", "other").ok();
        // On Mosquitto, the revocation has had it dial again.
        Await.until(() -> fleet.tutti("shell", "b", "--as", "other", "-c", "lb").ok());
        fleet.tutti("audit", "--as", "other").ok();
        fleet.kill("b@other");
        dropNewest(fleet.folderOf("b@other").resolve("state/audit/b+1@other/other"));
        dropNewest(fleet.home().resolve("organisations/other/audit/written/1/0"));
        fleet.dev("start", "b@other");
        fleet.tutti("evict", app.id + "@dev", "--as", "other").ok();

        Await.until(() -> assertThat(fleet.tutti("audit", "--as", "other").err())
                .containsPattern("b/1@other, chain \\w+ goes on from")
                .containsPattern("operators/1@other, chain \\w+ goes on from")
                .contains("Verified"));
    }

    private static void dropNewest(Path store) throws IOException {
        Files.delete(store.resolve(Long.toString(
                Disk.list(store).stream().filter(file -> !file.endsWith("lock")).count())));
    }

    /** The auditor has no key and no broker. */
    private void checkOffline(Path export, Path fleetFile) throws IOException {
        Path auditor = folder.resolve("auditor");
        Command.Result sound = Command.tutti(
                        auditor, "audit", "--verify", export, "--fleet", fleetFile, "--since", "1h")
                .result()
                .ok();
        assertThat(sound.out()).contains("run db create");
        assertThat(sound.err()).contains("exported by", "Verified");

        List<String> lines = new ArrayList<>(Files.readAllLines(export));
        lines.removeIf(line -> line.contains("exitCode"));
        Files.write(export, lines);
        assertThat(Command.tutti(auditor, "audit", "--verify", export, "--fleet", fleetFile)
                        .result()
                        .exits(1)
                        .err())
                .contains("cut: a/1@dev", "missing from its end", "NOT verified");
    }

    private static List<String> told(Tree trail, String writer) {
        return trail.get("entries").items().stream()
                .filter(entry -> entry.text("writer").equals(writer))
                .map(entry -> Stream.of("act", "subject", "operation", "result")
                        .map(entry::text)
                        .filter(text -> !text.equals("null"))
                        .collect(joining(" ")))
                .toList();
    }
}
