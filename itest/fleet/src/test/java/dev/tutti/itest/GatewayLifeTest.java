package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A gateway from its enrolment to its end. */
class GatewayLifeTest extends FleetTest {
    private Path enrol(String command, String name, String folderName, Object... options) {
        Path out = folder.resolve(folderName);
        FLEET.tutti(Stream.concat(Stream.of("agent", command, name, "--out", out), Stream.of(options))
                        .toArray())
                .ok();
        return out;
    }

    private static Tree instances(String agent) {
        return FLEET.tutti("agents", "(name=" + agent + ")", "--json").ok().json();
    }

    @Test
    @Tag("slow")
    void aCertificateIsRenewedWithNoRestartAndOneThatHasEndedWithNoVisit() throws IOException {
        Path shelved = enrol("enroll", "ageing/shelved", "shelved", "--valid", "1s");
        Path running = enrol("enroll", "ageing/running", "running", "--valid", "30d");
        var first = new OwnAgent(running, "true");
        var second = new OwnAgent(shelved, "true");
        try (first;
                second) {
            app.node("db", "ageing").deploy().ok();
            assertThat(app.run("status").ok().err()).contains("ageing/running@dev expires at", "tutti org renew");
            assertThat(instances("ageing").column("instance", "online")).containsEntry("shelved", "false");

            assertThat(FLEET.tutti("org", "renew").ok().err()).contains("Renewed 2 certificates");

            app.run("wait", "--require-all").ok();
            Await.until(() -> assertThat(app.run("status").ok().err()).doesNotContain("expires"));
            assertThat(app.operationsOf("db")).filteredOn("start"::equals).hasSize(2);
            app.run("undeploy", "--yes").ok();
        }
        Stream.of("ageing/shelved", "ageing/running")
                .forEach(name -> FLEET.tutti("agent", "retire", name).ok());
        assertThat(instances("ageing").items()).isEmpty();
        assertThat(FLEET.tutti("agent", "revoke", "ageing/shelved").ok().out()).contains("has a new key");
    }

    @Test
    void aRevokedGatewayLeavesItsPeersAndLearnsNothingNewAndItsReplacementTakesItsPlace() throws IOException {
        Path stolen = enrol("enroll", "till/7", "stolen", "--label", "site=berlin");
        assertThat(FLEET.tutti("agent", "enroll", "till/7", "--out", folder.resolve("twice"))
                        .exits(1)
                        .err())
                .contains("enrolled already");
        app.node("db", "till").node("web", "a", "requirements: [peer: {node: db, relationship: Woven}]");
        var thief = new OwnAgent(stolen, "true");
        try (thief) {
            app.deploy().ok();
            app.forgetEvents();

            Path spare = enrol("replace", "till/7", "spare");
            app.awaitOperation("web remove_target");
            var successor = new OwnAgent(spare, "true");
            try (successor) {
                app.awaitOperation("web add_target");
                assertThat(instances("till").where("instance", "7").get("facts").text("site"))
                        .isEqualTo("berlin");

                app.node("db", "till", "properties: {setting: after-the-theft}")
                        .deploy()
                        .ok();
                assertThat(everythingIn(spare)).contains("after-the-theft");
                assertThat(everythingIn(stolen)).doesNotContain("after-the-theft");
                app.run("undeploy", "--yes").ok();
            }
        }
        assertThat(FLEET.tutti("agent", "revoke", "till").ok().out()).contains("till/7@dev is revoked");
    }
}
