package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ChoresTest extends GitTest {

    @Test
    void serversWithNoRepositoryRefillAWipedBrokerForGatewaysThatWereAway() throws IOException {
        FLEET.dev("stop", "b");
        FLEET.dev("stop", "c@other");
        app.node("db", "b").node("web", "c@other").deploy("--no-wait").ok();
        FLEET.tutti("approve", app.id + "@dev", "--as", "other", "--yes").ok();
        Path shelved = folder.resolve("shelved");
        FLEET.tutti("agent", "enroll", "shelved", "--valid", "1s", "--out", shelved)
                .ok();
        try (Served owner = new Served(FLEET);
                Served host = new Served(FLEET, "--as", "other")) {
            Await.until(() -> assertThat(owner.log()).contains("renewed the certificate of shelved/1@dev"));
            Await.until(() -> assertThat(FLEET.home().resolve("organisations/other/server/verdicts.json"))
                    .as(host.log())
                    .content()
                    .contains(app.id));
            FLEET.dev("stop", "broker");
            FLEET.wipeBroker();
            FLEET.dev("start");
            awaitEvents(
                    "db create v1", "db configure s1", "db start", "web create v1", "web configure s1", "web start");

            // Its certificate has ended, so it gets in only by the renewal that the broker had lost.
            var gateway = new OwnAgent(shelved, "true");
            try (gateway) {
                awaitOnline("shelved");
            }
        }
    }

    @Test
    void aGatewayThatRefillsAWipedBrokerWithAnOldApprovalDoesNotCostItTheNewOne() throws IOException {
        Path kept = FLEET.home().resolve("organisations/other/server/verdicts.json");
        app.node("web", "c@other").deploy("--no-wait").ok();
        FLEET.tutti("approve", app.id + "@dev", "--as", "other", "--yes").ok();
        awaitEvents("web create v1", "web configure s1", "web start");
        FLEET.dev("stop", "c@other");
        app.node("web", "c@other", "properties: {setting: s2}")
                .deploy("--no-wait")
                .ok();
        FLEET.tutti("approve", app.id + "@dev", "--as", "other", "--yes").ok();
        try (Served host = new Served(FLEET, "--as", "other")) {
            Await.until(() -> assertThat(kept).as(host.log()).content().contains(app.id + "@"));
        }
        FLEET.dev("stop", "broker");
        FLEET.wipeBroker();
        FLEET.dev("start");
        Path store = FLEET.folderOf("broker");
        Await.until(() -> assertThat(FleetTest.everythingIn(store)).contains(app.id + "@dev/approve"));
        app.waitsFor("approval by other");
        var host = new Served(FLEET, "--as", "other");
        try (host) {
            awaitChange("web", "s1", "s2");
        }
    }

    @Test
    void aServerAcceptsGatewaysOnlyWhenAskedToAndRenewsNoOtherPerson() throws IOException {
        Path image = folder.resolve("image");
        FLEET.tutti("agent", "bootstrap", "store", "--uses", 1, "--valid", "1h", "--out", image)
                .ok();
        FLEET.tutti("agent", "enroll", "ageing", "--valid", "30d", "--out", folder.resolve("ageing"))
                .ok();
        FLEET.tutti("org", "add", "visitor", "--role", "deploy", "--valid", "30d", "--out", folder.resolve("card"))
                .ok();
        try (var gateway = new Flashed(folder.resolve("gateway"), image)) {
            String fingerprint = gateway.start().fingerprint();
            Await.until(
                    () -> assertThat(FLEET.tutti("agent", "accept").ok().out()).contains(fingerprint));
            try (Served usual = new Served(FLEET)) {
                Await.until(() -> assertThat(usual.log()).contains("renewed the certificate of ageing/1@dev"));
                assertThat(FLEET.tutti("agent", "accept").ok().out()).contains(fingerprint);
                assertThat(usual.log()).doesNotContain("visitor");
            }
            try (Served accepting = new Served(FLEET, "--accept-gateways")) {
                awaitOnline("store");
                assertThat(accepting.log()).contains("store/1@dev is enrolled");
            }
        }
        Path visitor = folder.resolve("visitor");
        Command.tutti(visitor, "org", "join", folder.resolve("card")).result().ok();
        assertThat(Command.tutti(visitor, "serve", "--listen", 0, "--accept-gateways")
                        .result()
                        .exits(1)
                        .err())
                .contains("only an admin");
    }

    private static void awaitOnline(String agent) {
        Await.until(() -> assertThat(FLEET.tutti("agents", "(&(name=" + agent + ")(online=true))", "--json")
                        .ok()
                        .json()
                        .items())
                .hasSize(1));
    }
}
