package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UpdateTest extends FleetTest {

    @Test
    void anUnchangedModelRunsNothingAndAnInputLeftOutKeepsItsValue() {
        chain().node("db", "a", "properties: {image: {get_input: image}}")
                .with("inputs: {image: {type: string, default: v1}}");
        app.deploy("--input", "image=v7").ok();

        assertThat(app.forgetEvents().deploy().ok().out()).contains("deployed (revision 1)");
        app.node("extra", "b").deploy().ok();

        assertThat(app.operations()).containsExactly("extra create", "extra configure", "extra start");
    }

    @Test
    void planMarksEachNodeAndChangesNothing() {
        chain().node("old", "a");
        deployed().node("db", "a", "properties: {setting: s2}").without("old").node("fresh", "c");

        Tree plan = app.plan("--json").ok().json();

        assertThat(plan.get("nodes").column("name", "action"))
                .isEqualTo(Map.of(
                        "db",
                        "reconfigured",
                        "api",
                        "unchanged",
                        "web",
                        "unchanged",
                        "old",
                        "deleted",
                        "fresh",
                        "added"));
        assertThat(app.plan().out()).contains("setting: \"s1\" -> \"s2\"", "old (irreversible)", "b: db.address");
        assertThat(app.status().text("revision")).isEqualTo("1");
        assertThat(app.events()).isEmpty();
    }

    @Test
    void aChangedNodeRunsFromItsFirstChangedOperationAndItsReadersFollow() {
        chain().node("bystander", "a", "requirements: [dependency: db]");

        deployed().node("db", "a", "properties: {setting: s2}").deploy().ok();

        assertThat(app.events())
                .containsExactly(
                        "db stop s1",
                        "db configure s2",
                        "db start",
                        "api stop db:1",
                        "api configure db:2",
                        "api start",
                        "web stop api:1",
                        "web configure api:2",
                        "web start");

        app.forgetEvents()
                .node("db", "a", "properties: {setting: s2, image: v2}")
                .deploy()
                .ok();
        assertThat(app.operationsOf("db")).containsExactly("stop", "create", "configure", "start");
    }

    @Test
    void aChangedFileRunsItsOperationAgain() {
        app.file("own.sh", "echo one >> STAGE/events\n")
                .node("db", "a", "interfaces: {Standard: {operations: {configure: {implementation: own.sh}}}}");

        deployed().file("own.sh", "echo two >> STAGE/events\n").deploy().ok();

        assertThat(app.events()).containsExactly("db stop s1", "two", "db start");
    }

    @Test
    void nodesThatReadEachOthersAttributesInTurnUpdateWithoutEndlessWaitsOrRestarts() {
        // api is configured with what db's configure makes, and db starts with api's address.
        app.file("token.sh", "echo \"db configure\" >> STAGE/events\necho \"token=$$\" > \"$TUTTI_OUTPUTS\"\n");
        String operations = """
                interfaces:
                  Standard:
                    operations:
                      configure: {implementation: token.sh, outputs: {token: [SELF, token]}}
                      start: {inputs: {PEER: {get_attribute: [api, address]}}}
                """;
        app.node("db", "a", operations).node("api", "b", "properties: {setting: {get_attribute: [db, token]}}");

        deployed().node("db", "a", operations, "properties: {setting: s2}");
        app.node("api", "b", "properties: {image: v2, setting: {get_attribute: [db, token]}}")
                .deploy()
                .ok();
        app.run("wait").ok();

        assertThat(app.operationsOf("db")).containsOnlyOnce("configure").endsWith("start");
        assertThat(app.operationsOf("api")).containsOnlyOnce("create").endsWith("start");
    }

    @Test
    void reportsOfManyShardsCarryAnUpdateAndAnUndeploy() {
        int plain = 600;
        IntStream.range(0, plain).forEach(node -> app.node("n" + node, "a", "type: tosca.nodes.Root"));
        List<String> needs = IntStream.range(0, plain)
                .mapToObj(node -> "dependency: n" + node)
                .toList();
        app.node("api", "b", "requirements: " + needs);

        deployed().node("n0", "a").deploy("--yes").ok();
        assertThat(app.nodeStates())
                .hasSize(plain + 1)
                .allSatisfy((node, state) -> assertThat(state).isEqualTo("started"));
        app.run("undeploy", "--yes").ok();

        assertThat(app.operations())
                .containsExactly(
                        "n0 create", "n0 configure", "n0 start", "api stop", "api delete", "n0 stop", "n0 delete");
    }

    @Test
    void aLinkIsToldOfAChangedTarget() {
        app.node("db", "a").node("api", "b", "requirements: [peer: {node: db, relationship: Following}]");

        deployed().node("db", "a", "properties: {setting: s2}").deploy().ok();

        assertThat(app.events())
                .filteredOn(event -> event.startsWith("api"))
                .containsExactly("api target_changed db:2");
    }

    @Test
    void targetChangedAlsoRunsOnceAfterAnUpdateOfATargetThatItReadsNothingOf() {
        String told =
                "requirements: [peer: {node: db, relationship: {type: ConnectsTo, interfaces: {Configure: {operations: {target_changed: step.sh}}}}}]";
        app.node("db", "a").node("near", "a", told).node("far", "b", told).node("other", "a");
        deployed().node("other", "a", "properties: {setting: s2}").deploy().ok();
        assertThat(app.operations()).allMatch(operation -> operation.startsWith("other"));

        app.forgetEvents().node("db", "a", "properties: {setting: s2}").deploy().ok();

        assertThat(app.operations())
                .startsWith("db stop", "db configure", "db start")
                .hasSize(5)
                .contains("near target_changed", "far target_changed");
    }

    @Test
    void anOfflinePeerBlocksOnlyWhatNeedsItsChange() {
        app.node("db", "a").node("api", "b", "requirements: [peer: db]").node("other", "b", "requirements: [peer: db]");
        deployed();
        stop("a");

        app.node("other", "b", "requirements: [peer: db]", "properties: {setting: s2}")
                .deploy()
                .ok();
        assertThat(app.operations()).containsExactly("other stop", "other configure", "other start");

        app.forgetEvents()
                .node("db", "a", "properties: {setting: s2}")
                .node("api", "b", "requirements: [peer: db]", "properties: {setting: s2}");
        app.deploy("--no-wait").ok();
        app.waitsFor("api is waiting for db on a to be updated");
        assertThat(app.events()).as("nothing is stopped until all is at hand").isEmpty();

        start("a");
        app.run("wait").ok();
        assertThat(app.operations())
                .containsExactly("db stop", "db configure", "db start", "api stop", "api configure", "api start");
    }

    @Test
    void aDeletionNeedsConsentRunsWithTheOldScriptsAndKeepsTheData() throws IOException {
        app.node("keep", "a").node("old", "a", "properties: {image: was}");
        deployed();
        Path data = Path.of(app.read("old.data").strip());
        Files.writeString(data.resolve("precious"), "KEPT-" + app.id);
        app.without("old")
                .node("fresh", "a")
                .file(
                        "step.sh",
                        Files.readString(app.model.resolve("step.sh"))
                                .replace("$operation ${VALUE-}", "new-$operation"));

        assertThat(app.deploy().exits(1).err()).contains("old on a", "--yes");
        assertThat(app.events()).isEmpty();
        app.deploy("--yes").ok();

        assertThat(app.events()).containsSubsequence("old stop s1", "old delete was", "fresh new-create");
        assertThat(data).doesNotExist();
        assertThat(everythingIn(FLEET.folderOf("a"))).contains("KEPT-" + app.id);
        assertThat(app.run("logs", "old").ok().out()).contains("old runs delete");
    }

    @Test
    void aChangeOfTypeOrHostDeletesFirstAndAMoveDeletesLast() {
        app.node("machine", "a", "type: tosca.nodes.Compute")
                .node("typed", "a")
                .node("guest", "a")
                .node("mover", "a");
        deployed()
                .node("typed", "a", "type: CheckedPart")
                .node("guest", "a", "requirements: [host: machine]")
                .node("mover", "b");

        assertThat(app.plan().out()).contains("its type changes", "its host changes", "it moves from a to b");
        app.deploy("--yes").ok();

        assertThat(app.operations())
                .containsSubsequence("typed delete", "typed create")
                .containsSubsequence("guest delete", "guest create")
                .containsSubsequence("mover create", "mover start", "mover stop", "mover delete");
    }

    @Test
    void aRenameDeletesNothingEvenWhenRolledBack() {
        app.node("db", "a").client("api", "b", "db");

        deployed()
                .without("db")
                .node("store", "a")
                .client("api", "b", "store")
                .with(UPDATE.formatted("store", "renamed_from: db"))
                .deploy()
                .ok();
        assertThat(app.nodeStates()).containsOnlyKeys("store", "api");
        app.run("rollback").ok();

        assertThat(app.nodeStates()).containsOnlyKeys("db", "api");
        assertThat(app.events()).isEmpty();
    }

    @Test
    void aPolicyCanAskForReplacementOrForbidDeletion() {
        app.node("db", "a").node("other", "a").with(UPDATE.formatted("db", "replace: true"));

        deployed().node("db", "a", "properties: {setting: s2}").deploy("--yes").ok();
        assertThat(app.operations()).containsExactly("db stop", "db delete", "db create", "db configure", "db start");

        app.forgetEvents()
                .with(UPDATE.formatted("db", "protect: true"))
                .deploy()
                .ok();
        assertThat(app.without("db").with("").deploy("--yes").exits(1).err())
                .contains("would delete db, which a policy protects");
        app.run("undeploy", "--yes", "--force").exits(1);
        assertThat(app.events()).isEmpty();
    }

    @Test
    void aFailedUpdateRollsBackWithNoBrokerAndThoseWhoWaitStayAsTheyWere() throws IOException {
        app.node("db", "a").node("api", "b", "requirements: [peer: db]");
        deployed()
                .node("db", "a", "properties: {setting: bad configure}")
                .node("api", "b", "requirements: [peer: db]", "properties: {setting: s2}");

        app.set("db.stop.hang").deploy("--no-wait").ok();
        app.awaitOperation("db stop");
        stop("broker");
        app.clear("db.stop.hang").awaitOperation("db start");
        start("broker");

        assertThat(app.run("wait").exits(1).err())
                .contains("configure failed: exit code 7", "went back to its last good revision");
        assertThat(app.events())
                .containsExactly("db stop s1", "db configure bad configure", "db configure s1", "db start");
        assertThat(app.state()).isEqualTo("rolled-back");
        assertThat(app.nodeStates().values()).containsOnly("started");
    }

    @Test
    void nothingRollsBackAcrossADeletionOrAgainstAPolicy() {
        app.node("db", "a").node("old", "a").node("api", "b").with(UPDATE.formatted("api", "rollback: false"));

        deployed()
                .without("old")
                .node("fresh", "a", "properties: {image: bad create}")
                .node("api", "b", "properties: {setting: bad configure}");
        app.deploy("--yes").exits(1);

        assertThat(app.state()).isEqualTo("failed");
        assertThat(app.operationsOf("fresh")).containsExactly("create");
        assertThat(app.operationsOf("api")).containsExactly("stop", "configure");
    }

    @Test
    void aFailedFirstDeploymentStaysFailedUntilItIsRetried() throws IOException {
        chain().set("db.configure.fail").deploy().exits(1);
        app.clear("db.configure.fail").forgetEvents();
        kill("a");
        start("a");

        app.deploy().exits(1);
        assertThat(app.events()).isEmpty();
        app.run("retry").ok();

        assertThat(app.operationsOf("db")).containsExactly("configure", "start");
    }

    @Test
    void rollbackDeploysAnEarlierRevisionAndHistoryListsIt() {
        app.node("db", "a", "properties: {setting: {get_input: setting}}").with("inputs: {setting: {type: string}}");
        Stream.of("one", "two", "three")
                .forEach(value -> app.deploy("--input", "setting=" + value).ok());

        app.forgetEvents().run("rollback").ok();
        app.run("rollback", "--to", 1).ok();
        app.deploy().ok();

        assertThat(app.events())
                .filteredOn(event -> event.contains("configure"))
                .containsExactly("db configure two", "db configure one");
        assertThat(app.run("history", "--json")
                        .json()
                        .column("revision", "action")
                        .values())
                .containsExactly("deploy", "deploy", "deploy", "rollback", "rollback");
        assertThat(app.run("rollback", "--to", 9).exits(1).err()).contains("no model of revision 9");
    }

    @Test
    void aNewerRevisionCancelsAStuckOne() {
        app.node("db", "a").set("db.create.hang").deploy("--no-wait").ok();
        app.awaitOperation("db create");
        long stuck = app.pid("db.create.pid");

        app.node("db", "a", "properties: {image: mended}").deploy().ok();

        assertThat(Await.isRunning(stuck)).isFalse();
        assertThat(app.events()).containsExactly("db create v1", "db create mended", "db configure s1", "db start");
    }

    @Test
    void aNodeStuckInCreatingCanBeUndeployed() {
        chain().set("db.create.hang").deploy("--no-wait").ok();
        Await.until(() -> assertThat(app.nodeStates()).containsEntry("db", "creating"));

        app.run("undeploy", "--yes").ok();

        assertThat(Await.isRunning(app.pid("db.create.pid"))).isFalse();
        assertThat(app.operations()).containsExactly("db create", "db delete");
    }

    @Test
    void aDeleteThatKeepsFailingCanBeForced() {
        app.node("db", "a").set("db.delete.fail");

        assertThat(deployed().run("undeploy", "--yes").exits(1).err()).contains("delete failed", "--force");
        app.run("retry", "--force").ok();

        assertThat(app.state()).isEqualTo("undeployed");
    }
}
