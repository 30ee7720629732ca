package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways out of an update that has gone wrong, which lose no node and leave none down. */
class RecoveryTest extends FleetTest {
    private static final String BAD = "properties: {setting: bad configure}";

    @Test
    void goingBackSparesANodeThatHasMovedHereAndOneThatIsProtected() throws IOException {
        app.node("db", "a").node("web", "b");
        deployed()
                .node("db", "b")
                .node("vault", "b")
                .node("extra", "b")
                .node("web", "b", BAD)
                .with(UPDATE.formatted("vault", "protect: true"));

        Command deploy = app.set("web.configure.hang").beginDeploy("--yes");
        Await.until(() -> assertThat(app.operations()).contains("db delete", "vault start", "extra start"));
        app.clear("web.configure.hang");

        assertThat(deploy.result().exits(1).out()).contains("rolled-back");
        assertThat(app.operationsOf("db")).containsExactly("create", "configure", "start", "stop", "delete");
        assertThat(app.operationsOf("vault")).endsWith("start");
        assertThat(app.operationsOf("extra")).endsWith("delete");
    }

    @Test
    void afterGoingBackTheOutputsAreThoseOfWhatRuns() {
        app.node("web", "a").with("outputs: {setting: {value: {get_property: [web, setting]}}}");
        String before = deployed().run("outputs", "--json").ok().json().text("setting");

        assertThat(app.node("web", "a", BAD).deploy().exits(1).out()).contains("rolled-back");

        assertThat(app.run("outputs", "--json").ok().json().text("setting"))
                .isEqualTo(before)
                .doesNotContain("bad");
    }

    @Test
    void goingBackSparesANodeThatAnEarlierUpdateAdded() {
        app.node("far", "a").node("web", "b");
        deployed();
        stop("a");
        app.node("db", "b")
                .node("late", "a")
                .node("waiter", "b", "requirements: [dependency: late]")
                .deploy("--no-wait")
                .ok();
        Await.until(() -> assertThat(app.nodeStates()).containsEntry("db", "started"));

        assertThat(app.node("web", "b", BAD).deploy().exits(1).out()).contains("rolled-back");

        assertThat(app.operationsOf("db")).endsWith("start");
    }

    @Test
    void rollingBackAFailedMoveOrAnUnheardRemovalDeletesNothing() {
        app.node("db", "a").node("cache", "c").node("other", "c");
        deployed();
        stop("c");
        app.without("cache")
                .node("db", "b", "properties: {image: bad create}")
                .deploy("--yes")
                .exits(1);

        app.run("rollback", "--yes", "--no-wait").ok();
        start("c");
        app.run("wait").ok();

        assertThat(app.events()).containsExactly("db create bad create", "db delete bad create");
    }

    @Test
    void aNodeIsNotReplacedWhileItsReplacementCouldNotStart() {
        app.node("db", "a").node("api", "b", "requirements: [peer: db]");

        deployed()
                .node("db", "a", BAD)
                .node("api", "b", "type: CheckedPart", "requirements: [peer: db]")
                .deploy("--yes")
                .exits(1);

        assertThat(app.operationsOf("api")).isEmpty();
    }

    @Test
    void anUpdateThatBreaksAReaderIsRolledBack() {
        app.file("picky.sh", "test \"$VALUE\" != db:2\n")
                .node("db", "a")
                .node(
                        "api",
                        "a",
                        "properties: {setting: {get_attribute: [db, address]}}",
                        "interfaces: {Standard: {operations: {configure: {implementation: picky.sh}}}}");

        assertThat(deployed()
                        .node("db", "a", "properties: {setting: s2}")
                        .deploy()
                        .exits(1)
                        .out())
                .contains("rolled-back");

        assertThat(app.nodeStates().values()).containsOnly("started");
    }

    @Test
    @Tag("slow")
    void aNodeInACycleWaitsForItsPeerAndComesBackUpIfThatGivesUp() {
        String create =
                "interfaces: {Standard: {operations: {create: {implementation: token.sh, outputs: {token: [SELF, token]}}}}}";
        app.file("token.sh", "test \"$VALUE\" != bad && echo \"token=$VALUE\" > \"$TUTTI_OUTPUTS\"\n")
                .node("x", "a", create, "properties: {setting: {get_attribute: [y, token]}}")
                .node("y", "b", create, "properties: {setting: {get_attribute: [x, token]}}");
        deployed();
        stop("b");
        app.node("x", "a", create, "properties: {image: v2, setting: {get_attribute: [y, token]}}")
                .node("y", "b", create, "properties: {image: bad, setting: {get_attribute: [x, token]}}");

        app.deploy("--timeout", 2).exits(3);
        assertThat(app.events()).isEmpty();
        start("b");

        Await.until(() -> assertThat(app.state()).isEqualTo("rolled-back"));
        Await.until(() -> assertThat(app.nodeStates().values()).containsOnly("started"));
    }

    @Test
    void whatOnlyACheckReadsRestartsNothing() {
        app.node(
                        "x",
                        "a",
                        "type: CheckedPart",
                        "interfaces: {Health: {operations: {check: {inputs: {PEER: {get_attribute: [y, address]}}}}}}")
                .node("y", "b", "properties: {setting: {get_attribute: [x, address]}}");

        deployed()
                .node("y", "b", "properties: {image: v2, setting: {get_attribute: [x, address]}}")
                .deploy()
                .ok();

        assertThat(app.operationsOf("x")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"fail", "hang"})
    void aBrokenStopDoesNotBlockItsOwnFix(String trouble) {
        app.node("db", "a").set("db.stop." + trouble);
        deployed()
                .node("db", "a", "properties: {setting: s2}")
                .deploy("--no-wait")
                .ok();
        app.awaitOperation("db stop");

        app.file("mended.sh", "true\n")
                .node(
                        "db",
                        "a",
                        "properties: {setting: s2}",
                        "interfaces: {Standard: {operations: {stop: {implementation: mended.sh}}}}");

        app.deploy().ok();
        assertThat(app.events()).endsWith("db configure s2", "db start");
    }

    @Test
    void aHungOperationIsCancelledByAFixToWhatItNeedsAndByGoingBack() throws IOException {
        app.node("db", "a")
                .node("api", "b", "requirements: [peer: db]")
                .node("other", "b")
                .set("api.start.hang")
                .deploy("--no-wait")
                .ok();
        app.awaitOperation("api start");
        app.node("db", "a", "properties: {setting: s2}").deploy("--no-wait").ok();
        Await.until(() -> assertThat(app.operationsOf("api")).containsExactly("create", "configure", "start", "start"));
        app.clear("api.start.hang").run("wait").ok();

        app.file("forever.sh", "touch STAGE/hung\nsleep 600\n")
                .file("late.sh", "until [ -e STAGE/hung ]; do sleep 0.05; done\nfalse\n");
        app.node(
                "api",
                "b",
                "requirements: [peer: db]",
                "interfaces: {Standard: {operations: {configure: {implementation: forever.sh}}}}");
        app.node("other", "b", "interfaces: {Standard: {operations: {configure: {implementation: late.sh}}}}");

        assertThat(app.deploy("--timeout", 60).exits(1).out()).contains("rolled-back");
    }

    @Test
    @Tag("slow")
    void aGatewayThatHasBeenMovedOffAndForcedPastIsNotWaitedForAgain() {
        app.node("db", "a");
        deployed();
        stop("a");
        app.node("db", "b").deploy("--yes", "--no-wait").ok();
        app.run("wait", "--timeout", 2).exits(3);

        assertThat(app.run("retry", "--force").ok().out()).contains("deployed");
        app.node("extra", "b").deploy("--timeout", 60).ok();
    }

    @Test
    void aNodeThatForbidsRollbackIsNotRolledBackForAnother() {
        app.node("db", "a")
                .node("api", "a", "requirements: [peer: db]")
                .with(UPDATE.formatted("db", "rollback: false"));

        deployed()
                .node("db", "a", "properties: {image: v2}")
                .node("api", "a", "requirements: [peer: db]", BAD)
                .deploy()
                .exits(1);

        assertThat(app.events()).doesNotContain("db create v1");
        assertThat(app.state()).isEqualTo("failed");
    }

    @Test
    void aWovenClientNeverReplacesItsTargetAndLeavesWithoutARestart() {
        app.node("db", "a").with(UPDATE.formatted("db", "replace: true"));

        deployed()
                .node("api", "b", "requirements: [peer: {node: db, relationship: Woven}]")
                .deploy()
                .ok();
        app.forgetEvents().without("api").deploy("--yes").ok();

        assertThat(app.operationsOf("db")).containsExactly("remove_source");
    }

    @Test
    void aNodeCanBeRenamedToTheNameOfOneThatLeaves() {
        app.node("db", "a", "properties: {image: old}").node("db2", "a", "properties: {image: new}");

        deployed()
                .without("db2")
                .node("db", "a", "properties: {image: new}")
                .with(UPDATE.formatted("db", "renamed_from: db2"))
                .deploy("--yes")
                .ok();

        assertThat(app.events()).containsExactly("db stop s1", "db delete old");
    }
}
