package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Operations that run when an operator asks. */
class InvokeTest extends TendedTest {
    @Test
    void anOperationReadsItsPeersAndItsOutputsReachThem() {
        app.node("db", "a").node("api", "b", "type: Tended", "properties: {setting: {get_attribute: [db, address]}}");
        app.node("web", "c", "properties: {setting: {get_attribute: [api, token]}}");
        deployed();

        app.run("invoke", "api", "Care.backup").ok();
        assertThat(app.run("invoke", "api", "Care.rotate", "--input", "NEW=$(x) y")
                        .ok()
                        .out())
                .isEqualTo("token: $(x) y\n");

        app.awaitOperation("web start");
        assertThat(app.events())
                .containsExactly("api backup db:1", "web stop first", "web configure $(x) y", "web start");
    }

    @Test
    void aFailureOrAMistakeIsToldAndLeavesTheNodeAsItWas() {
        app.node("db", "a", "type: Tended");
        deployed().set("db.backup.fail");

        assertThat(app.run("invoke", "db", "Care.backup").exits(1).err())
                .contains("a/1@dev: exit code 7", "db cannot backup");
        assertThat(app.run("invoke", "db", "backup").exits(1).err())
                .contains("it has Care.backup, Care.rotate, Standard.configure");
        assertThat(app.run("invoke", "db", "Standard.delete").exits(1).err()).contains("undeploy");
        assertThat(app.run("invoke", "bd", "Care.backup").exits(1).err()).contains("has no node 'bd'");

        assertThat(app.state()).isEqualTo("deployed");
        assertThat(app.operations()).containsExactly("db backup");
    }

    @Test
    @Tag("slow")
    void itOutlastsALostConnectionButIsNotRunAgainAfterACrash() throws IOException {
        app.node("db", "a", "type: Tended").node("files", "b", "type: Tended");
        deployed().set("db.backup.hang").set("files.backup.hang");
        Command cutOff = FLEET.begin("invoke", app.id, "db", "Care.backup");
        Command crashed = FLEET.begin("invoke", app.id, "files", "Care.backup");
        app.awaitOperation("db backup");
        app.awaitOperation("files backup");

        stop("broker");
        kill("b");
        app.clear("db.backup.hang").clear("files.backup.hang");
        start("broker");
        start("b");

        cutOff.result().ok();
        assertThat(crashed.result().exits(1).err()).contains("stopped while it was running");
        assertThat(app.operations()).containsExactlyInAnyOrder("db backup", "files backup");
    }
}
