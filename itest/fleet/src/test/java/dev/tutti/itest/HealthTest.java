package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class HealthTest extends FleetTest {
    private App checked(String properties) {
        return app.node("db", "a", "type: CheckedPart")
                .node("api", "b", "requirements: [peer: db]")
                .with("policies:\n  - health: {type: tutti.policies.Health, properties: {" + properties + "}}");
    }

    @Test
    void aCheckGatesStarted() throws IOException {
        checked("grace: 60").set("db.check.fail");

        app.deploy("--no-wait").ok();
        app.waitsFor("db starting");
        assertThat(app.operations()).containsExactly("db create", "db configure", "db start");

        app.clear("db.check.fail").run("wait").ok();
        assertThat(app.operationsOf("db")).hasSize(3);
    }

    @Test
    void aNodeThatNeverPassesItsFirstCheckFails() {
        assertThat(checked("grace: 1").set("db.check.fail").deploy().exits(1).err())
                .contains("node db: check failed");
        assertThat(app.operationsOf("api")).isEmpty();
    }

    @Test
    void driftIsReportedAndHealedWithNoBroker() throws IOException {
        checked("interval: 1").deploy().ok();

        app.forgetEvents().set("db.start.fail").clear("db.alive");
        Await.until(() -> assertThat(app.state()).isEqualTo("drifted"));
        app.awaitOperation("db start");
        stop("broker");
        app.clear("db.start.fail");

        Await.until(() -> assertThat(app.staged("db.alive")).exists());
        assertThat(app.operations())
                .startsWith("db stop", "db configure", "db start", "db stop", "db configure", "db start");
        start("broker");
        Await.until(() -> assertThat(app.state()).isEqualTo("deployed"));
        app.run("undeploy", "--yes").ok();
    }

    @Test
    void aPolicyCanAskForReportingOnly() throws IOException {
        checked("interval: 3600").deploy().ok();
        checked("interval: 1, heal: false").deploy().ok();

        app.forgetEvents().clear("db.alive");
        Await.until(() -> assertThat(app.run("status").out()).contains("drifted", "check failed"));
        app.set("db.alive");
        Await.until(() -> assertThat(app.state()).isEqualTo("deployed"));

        assertThat(app.events()).isEmpty();
        app.run("undeploy", "--yes").ok();
    }
}
