package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OrderTest extends FleetTest {
    @Test
    void aRelationshipsOperationsAreWovenInOnTheAgentOfTheirEnd() {
        app.node("db", "a").node("api", "b", "requirements: [peer: {node: db, relationship: Woven}]");

        app.deploy().ok();

        assertThat(app.operations().subList(0, 10))
                .containsExactly(
                        "db create",
                        "db pre_configure_target",
                        "db configure",
                        "db post_configure_target",
                        "db start",
                        "api create",
                        "api pre_configure_source",
                        "api configure",
                        "api post_configure_source",
                        "api start");
        assertThat(app.events().subList(10, 12))
                .containsExactlyInAnyOrder("api add_target db:1", "db add_source api:1");

        app.forgetEvents().run("undeploy", "--yes").ok();
        assertThat(app.events().subList(0, 2))
                .containsExactlyInAnyOrder("api remove_target db:1", "db remove_source api:1");
        assertThat(app.operations().subList(2, 6)).containsExactly("api stop", "api delete", "db stop", "db delete");
    }

    @Test
    void aRelationshipsOwnLifecycleRunsBetweenItsEndsOrAfterBoth() {
        app.node("db", "a")
                .node(
                        "api",
                        "b",
                        "requirements: [dependency: {node: db, relationship: Mount}, peer: {node: db, relationship: Tunnel}]");

        app.deploy().ok();
        app.run("undeploy", "--yes").ok();

        assertThat(app.events())
                .containsSubsequence(
                        "db start",
                        "api create mount",
                        "api create v1",
                        "api start",
                        "api create tunnel",
                        "api delete tunnel",
                        "api stop s1",
                        "api delete v1",
                        "api delete mount",
                        "db stop s1");
    }

    @Test
    void neitherConnectsWhenReadyNorACycleOfConnectionsWaits() throws IOException {
        app.node("slow", "a")
                .node(
                        "eager",
                        "b",
                        "requirements: [peer: {node: slow, relationship: tutti.relationships.ConnectsWhenReady}]")
                .node("ping", "b", "requirements: [peer: pong]")
                .node("pong", "c", "requirements: [peer: ping]")
                .set("slow.create.hang");

        Command deploy = app.beginDeploy();

        Await.until(() -> assertThat(app.operations()).contains("eager start", "ping start", "pong start"));
        app.clear("slow.create.hang");
        deploy.result().ok();
    }

    @Test
    void anOperationWaitsForTheAttributesThatItReads() throws IOException {
        app.node("db", "a")
                .node("api", "b", "properties: {setting: {get_attribute: [db, address]}}")
                .set("db.start.hang");

        Command deploy = app.beginDeploy();

        Await.until(() ->
                assertThat(deploy.errSoFar()).contains("api created, waiting for the attribute db.address from a"));
        app.clear("db.start.hang");
        deploy.result().ok();
        assertThat(app.events()).contains("api configure db:1");
    }

    @Test
    void independentNodesRunAtOnceUnlessTheyShareAHost() throws IOException {
        app.node("one", "a").node("two", "a").node("machine", "a", "type: tosca.nodes.Compute");
        app.node("left", "a", "requirements: [host: machine]").node("right", "a", "requirements: [host: machine]");
        Stream.of("one", "two", "left", "right").forEach(node -> app.set(node + ".create.hang"));

        Command deploy = app.beginDeploy();

        Await.until(() -> assertThat(deploy.errSoFar()).contains("right initial, waiting for its turn"));
        Await.until(() ->
                assertThat(app.operations()).containsExactlyInAnyOrder("one create", "two create", "left create"));
        for (String node : List.of("one", "two", "left", "right")) {
            app.clear(node + ".create.hang");
        }
        deploy.result().ok();
    }

    @Test
    void aWaitThatCanNeverEndIsFoundBeforeAnythingIsSent() {
        app.node("db", "a", "properties: {setting: {get_attribute: [api, address]}}")
                .client("api", "b", "db");

        assertThat(app.deploy().exits(1).err())
                .containsPattern("service.yaml:\\d+:\\d+: .* cycle: (db -> api -> db|api -> db -> api)");
        assertThat(app.events()).isEmpty();
    }
}
