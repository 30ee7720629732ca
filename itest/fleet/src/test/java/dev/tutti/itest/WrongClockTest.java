package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class WrongClockTest extends FleetTest {
    @Test
    void aGatewayWhoseClockIsBehindDatesItsFactsByTheOperatorsAndOpensNoWindow() throws IOException {
        Path home = FLEET.folderOf("a");
        stop("a");
        var slow = OwnAgent.misdated(home, "-400d");
        try (slow) {
            Await.until(() -> assertThat(itemOf("a").text("online")).isEqualTo("true"));
            assertFreshlyDated(itemOf("a"));
            app.node("db", "a")
                    .with("policies: [always: {type: tutti.policies.Rollout, properties: {window: 00:00-24:00}}]");
            app.deploy("--no-wait").ok();
            app.waitsFor("waiting for its clock to be set");
        }
        assertThat(app.events()).isEmpty();
        assertFreshlyDated(itemOf("a"));

        start("a");
        app.run("wait").ok();
    }

    @Test
    void factsThatAGatewayHasDatedInTheFutureHaveNoAge() throws IOException {
        Path home = FLEET.folderOf("a");
        stop("a");
        app.node("db", "a").set("db.create.hang").deploy("--no-wait").ok();
        var fast = OwnAgent.misdated(home, "+3h");
        try (fast) {
            // No command may call the roll meanwhile, or the gateway would learn the date.
            app.awaitOperation("db create");
            long told = System.nanoTime() + Duration.ofSeconds(3).toNanos();
            Await.until(() -> assertThat(System.nanoTime()).isGreaterThan(told));
            app.clear("db.create.hang").awaitOperation("db start");
        }

        assertThat(itemOf("a").get("age").value()).isNull();
        assertThat(itemOf("a").get("facts").text("os")).isEqualTo("linux");
    }

    private static Tree itemOf(String agent) {
        return FLEET.tutti("agents", "--json").ok().json().where("name", agent + "@dev");
    }

    private static void assertFreshlyDated(Tree item) {
        assertThat(item.text("ageIsCertain")).isEqualTo("true");
        assertThat(Long.parseLong(item.text("age"))).isBetween(0L, 300L);
    }
}
