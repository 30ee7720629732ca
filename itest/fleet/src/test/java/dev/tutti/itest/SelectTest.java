package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A node that stands for one of another deployment. */
class SelectTest extends FleetTest {
    private App provider;

    @BeforeEach
    void makeProvider() {
        provider = new App(FLEET, folder.resolve("provider"));
    }

    /** Other tests' nodes are of the same type, and have another image. */
    private App selecting() {
        return app.node(
                "store",
                "c",
                "directives: [select]",
                "node_filter: {properties: [image: {equal: %s}]}".formatted(provider.id));
    }

    private String marked(String setting) {
        return "properties: {image: %s, setting: %s}".formatted(provider.id, setting);
    }

    @Test
    void itsUsersWaitForTheNodeFollowItAndKeepItFromBeingDeleted() throws IOException {
        provider.node("db", "a", marked("s1"))
                .set("db.start.hang")
                .deploy("--no-wait")
                .ok();
        selecting().client("api", "b", "store").with("outputs: {image: {value: {get_property: [store, image]}}}");

        app.deploy("--no-wait").ok();
        app.waitsFor("store on a to start");
        provider.clear("db.start.hang");
        assertThat(app.run("wait").ok().out()).contains("image: " + provider.id);
        assertThat(app.events()).containsExactly("api create v1", "api configure db:1", "api start");

        provider.node("db", "a", marked("s2")).deploy().ok();
        Await.until(() -> assertThat(app.events()).endsWith("api configure db:2", "api start"));

        assertThat(provider.run("undeploy", "--yes").exits(1).err())
                .contains("would delete db, which " + app.id + " uses as its node store");
        provider.forgetEvents();
        app.run("undeploy", "--yes").ok();
        assertThat(provider.events()).isEmpty();
        provider.run("undeploy", "--yes").ok();
    }

    @Test
    @Tag("slow")
    void noneOrSeveralThatFitAreRefusedButAnEarlierChoiceHoldsUntilItsNodeHasGone() {
        provider.node("other", "a").deploy().ok();
        selecting().node("guest", "c", "properties: {setting: {get_property: [store, setting]}}");
        assertThat(app.deploy().exits(1).err()).contains("cannot select 'store': its node_filter rules out");

        provider.node("one", "a", marked("first")).deploy().ok();
        app.deploy().ok();
        provider.node("two", "b", marked("second")).deploy().ok();
        app.deploy().ok();

        assertThat(app.events()).containsExactly("guest create v1", "guest configure first", "guest start");
        assertThat(FLEET.tutti("plan", app.save(), "--name", "another").exits(1).err())
                .contains("it could be one of " + provider.id + ", two of");

        app.without("store").node("guest", "c").deploy("--yes").ok();
        provider.run("undeploy", "--yes").ok();
        assertThat(app.run("rollback").exits(1).err()).contains("the node that store stood for has gone");
    }
}
