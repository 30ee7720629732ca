package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StrategyTest extends FleetTest {
    @Test
    void aDeploymentKeepsItsStrategyAndAChangeOfItTouchesNoNode() {
        app.node("db", "a", "properties: {setting: first}")
                .node(
                        "api",
                        "b",
                        "requirements: [peer: {node: db, relationship: Woven}]",
                        "properties: {image: {get_property: [db, setting]}}");
        app.deploy("--strategy", "separated-network").ok();
        assertThat(app.events()).contains("api create first", "db add_source api:1");

        app.forgetEvents()
                .node("db", "a", "properties: {setting: second}")
                .deploy()
                .ok();
        assertThat(app.events()).contains("api create second");
        app.forgetEvents().run("rollback").ok();
        assertThat(app.events()).contains("api create first").noneMatch(event -> event.contains("delete"));

        app.forgetEvents().node("db", "a", "properties: {setting: first}");
        assertThat(app.plan().ok().out()).contains("nothing changes", "Strategy: separated-network", "b: db.setting");
        assertThat(app.deploy("--strategy", "separated").exits(1).err()).contains("b refers to db.setting on a");
        assertThat(app.deploy("--strategy", "full", "--json").ok().json().text("revision"))
                .isEqualTo("4");
        assertThat(app.events()).isEmpty();

        app.run("undeploy", "--yes").ok();
        assertThat(app.operations()).containsSubsequence("api delete", "db stop", "db delete");
    }
}
