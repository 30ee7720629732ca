package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One application on the agents of two organisations, neither of which obeys the other. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConsentTest extends PartnersTest {
    private static final String SHARE = """
            policies:
              - share: {type: tutti.policies.Visibility, targets: [db], properties: {values: [address], to: [other]}}
            """;

    /** Removing the file would take a second to count, and the next test would begin under the old one. */
    private static final String USUAL_SETTINGS = "four_eyes: false";

    private Command.Result partner(String command, Object... options) {
        return fleet.tutti(Stream.concat(Stream.of(command, app.id + "@dev", "--as", "other"), Stream.of(options))
                .toArray());
    }

    private void awaitState(String state) {
        Await.until(() -> assertThat(app.state()).isEqualTo(state));
    }

    /** It comes last, since its revocation restarts a Mosquitto. */
    @Test
    @Order(Integer.MAX_VALUE)
    @Tag("broker")
    void nothingRunsUntilItsOwnOrganisationHasSignedItAndAnEvictionTakesThatBack() throws IOException {
        app.node("db", "a").client("web", "c@other", "db").with(SHARE);
        app.deploy("--no-wait").ok();
        awaitState("awaiting-approval");
        app.awaitOperation("db start");
        app.waitsFor("approval by other");
        assertThat(fleet.tutti("status", "--as", "other").ok().out())
                .containsPattern(app.id + "@dev +1 +awaiting-approval");
        assertThat(app.run("approve", "--yes").exits(1).err()).contains("another person");

        Command.Result look = partner("approve").exits(1);
        assertThat(look.out()).contains("c@other", "=== step.sh", "+#!/bin/sh");
        assertThat(app.operationsOf("web")).isEmpty();
        String digest = look.err().replaceAll("(?s).*--digest (\\w+).*", "$1");
        assertThat(partner("approve", "--yes", "--digest", "0" + digest)
                        .exits(1)
                        .err())
                .contains("look at it again");
        partner("approve", "--yes", "--digest", digest).ok();
        app.run("wait").ok();
        assertThat(app.events()).contains("web configure db:1");

        // The partner's subgraph stays the same, and so its approval holds.
        app.node("db", "a", "properties: {setting: s2}").forgetEvents().deploy().ok();
        Await.until(() -> assertThat(app.events()).contains("web configure db:2"));

        app.file("step.sh", Files.readString(app.model.resolve("step.sh")) + "# \u202Eadded\r\n");
        app.deploy("--no-wait").ok();
        awaitState("awaiting-approval");
        assertThat(partner("approve").exits(1).out())
                .contains("+# <U+202E>added<U+000D>")
                .doesNotContain("#!/bin/sh");
        partner("reject", "--reason", "not now").ok();
        assertThat(app.run("wait").exits(1).err()).contains("rejected by other: not now");
        assertThat(app.operationsOf("web")).doesNotContain("create", "delete");

        partner("evict").ok();
        app.awaitOperation("web delete");
        Await.until(() -> assertThat(app.run("status").out()).contains("evicted by other"));
        assertThat(partner("approve", "--yes").exits(1).err()).contains("tutti retry");
        app.forgetEvents().run("retry", "--no-wait").ok();
        partner("approve", "--yes").ok();
        app.awaitOperation("web start");

        // A new instance finds the approval on the broker, with no operator online.
        app.forgetEvents();
        fleet.dev("add", "c@other");
        app.awaitOperation("web start");

        app.forgetEvents().run("undeploy", "--yes").ok();
        assertThat(app.operations()).containsSubsequence("web delete", "db delete");
        fleet.tutti("agent", "retire", "c/2", "--as", "other").ok();
    }

    @Test
    void aPropertyCrossesOnlyByPolicyAndThePlanSaysSo() throws IOException {
        app.node("db", "a", "properties: {image: UNSHOWN, setting: shown}")
                .node(
                        "web",
                        "c@other",
                        "requirements: [peer: db]",
                        "properties: {setting: {get_property: [db, setting]}}");
        assertThat(app.deploy().exits(1).err()).contains("c@other may not read db.setting");

        app.with(SHARE.replace("address", "setting"));
        assertThat(app.plan().ok().out()).contains("c@other: db.setting (from another organisation)");
        assertThat(app.plan("--json").ok().json().get("disclosures").column("to", "crossesOrganisations"))
                .isEqualTo(Map.of("c@other", "true"));
        app.deploy("--no-wait", "--strategy", "separated-network").ok();
        partner("approve", "--yes").ok();
        app.run("wait").ok();

        assertThat(app.events()).contains("web configure shown");
        Path gateway = Path.of(
                fleet.dev("ps", "--json").json().where("name", "c@other").text("dir"));
        assertThat(FleetTest.everythingIn(gateway)).contains("shown").doesNotContain("UNSHOWN");
        app.run("undeploy", "--yes").ok();
    }

    @Test
    @Tag("slow")
    void logsFailuresAndRequestsStayWithinAnOrganisationUnlessItsAgentSaysOtherwise() throws IOException {
        app.node("web", "c@other").set("web.configure.fail").deploy("--no-wait").ok();
        partner("approve", "--yes").ok();

        Command.Result failed = app.run("wait").exits(1);
        assertThat(failed.err()).contains("only other can see why").doesNotContain("cannot configure");
        assertThat(app.run("status", "--json").ok().out()).doesNotContain("cannot configure");
        assertThat(app.run("logs").exits(1).err()).contains("its logs stay within other");
        assertThat(partner("status").ok().out()).contains("web cannot configure");
        assertThat(partner("logs").ok().out()).contains("web cannot configure");

        app.clear("web.configure.fail").run("retry").ok();
        assertThat(app.forgetEvents()
                        .run("invoke", "web", "Standard.configure")
                        .exits(1)
                        .err())
                .contains("tutti allow 1@dev --on c");
        assertThat(app.events()).isEmpty();
        fleet.tutti("allow", "1@dev", "--on", "c", "--as", "other").ok();
        app.run("invoke", "web", "Standard.configure").ok();
        assertThat(app.operations()).containsExactly("web configure");
        fleet.tutti("allow", "1@dev", "--on", "c", "--for", "0s", "--as", "other")
                .ok();
        app.run("invoke", "web", "Standard.configure").exits(1);

        Path settings = Path.of(
                fleet.dev("ps", "--json").json().where("name", "c@other").text("dir"), "agent.yaml");
        Files.writeString(settings, "organisations: {dev: {delegate: true, grant: [logs]}}");
        try {
            app.node("web", "c@other", "properties: {setting: s2}").deploy().ok();
            assertThat(app.run("logs").ok().out()).contains("web cannot configure");
            // The owner's undeploy is stuck, and an eviction goes past that.
            app.set("web.stop.fail").forgetEvents().run("undeploy", "--yes").exits(1);
            partner("evict").ok();
            app.awaitOperation("web delete");
        } finally {
            Files.writeString(settings, USUAL_SETTINGS);
        }
    }

    @Test
    void whatWasTakenOnTrustStillHearsItsPeersOnceThatTrustIsWithdrawn() throws IOException {
        Path settings = fleet.folderOf("c@other").resolve("agent.yaml");
        Files.writeString(settings, "organisations: {dev: {delegate: true}}");
        try {
            app.node("db", "a").client("web", "c@other", "db").with(SHARE);
            app.set("db.start.hang").deploy("--no-wait").ok();
            app.waitsFor("db");
        } finally {
            Files.writeString(settings, USUAL_SETTINGS);
        }
        app.clear("db.start.hang").run("wait").ok();
        assertThat(app.events()).contains("web configure db:1");

        app.file("step.sh", Files.readString(app.model.resolve("step.sh")) + "# added\n");
        app.deploy("--no-wait").ok();
        awaitState("awaiting-approval");
        app.run("undeploy", "--yes").ok();
    }

    @Test
    void anotherOrganisationGetsAGatewaysSecretOnlyWhileItIsGrantedSecrets() throws IOException {
        Path value = Files.writeString(folder.resolve("value"), "the partner's own");
        fleet.tutti("secret", "set", "key", "--to", "c", "--file", value, "--as", "other")
                .ok();
        app.node("key", "c@other", "type: tutti.nodes.Secret")
                .node("web", "c@other", "properties: {setting: {get_attribute: [key, value]}}")
                .deploy("--no-wait")
                .ok();
        partner("approve", "--yes").ok();
        Await.until(() -> assertThat(app.run("status").out()).contains("add secrets to organisations.dev.grant"));
        assertThat(app.events()).isEmpty();

        Path file = fleet.folderOf("c@other").resolve("agent.yaml");
        String before = Files.exists(file) ? Files.readString(file) : USUAL_SETTINGS;
        Files.writeString(
                file,
                "organisations: {dev: {grant: [secrets], user: '%s'}}"
                        .formatted(Files.getAttribute(folder, "unix:uid")));
        Await.until(() -> assertThat(app.events()).contains("web configure the partner's own"));
        app.run("wait").ok();

        Files.writeString(file, before);
        Await.until(() -> assertThat(app.run("status").out()).contains("the secret key (add secrets to"));
        partner("evict").ok();
        app.awaitOperation("web delete");
        assertThat(app.events()).contains("web stop");
    }
}
