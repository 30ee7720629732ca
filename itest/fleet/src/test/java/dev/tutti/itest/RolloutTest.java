package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The instances of several agents share the waves of one policy, as replicas do. The simulation has those. */
class RolloutTest extends FleetTest {
    private static final String WAVES = "policies:\n  - slowly: {type: tutti.policies.Rollout, properties: {%s}}";
    private static final String TOGETHER = "policies:\n  - together: {type: tutti.policies.AllOrNothing%s}";

    private App all(String setting) {
        List.of("a", "b", "c")
                .forEach(agent -> app.node("on_" + agent, agent, "properties: {setting: " + setting + "}"));
        return app;
    }

    private Command.Result rollout(String command) {
        return FLEET.tutti("rollout", command, app.id);
    }

    private List<String> configured() {
        return app.events().stream()
                .filter(event -> event.contains(" configure "))
                .map(event -> event.replaceFirst(".* configure ", ""))
                .toList();
    }

    @Test
    @Tag("broker")
    void aBadRevisionStopsAtItsCanaryAndTheNextWaitsForAnOperatorBetweenWaves() throws IOException {
        all("one");
        deployed();
        assertThat(all("two")
                        .with(WAVES.formatted("waves: [0], window: 2-4"))
                        .plan()
                        .exits(1)
                        .err())
                .containsPattern("service.yaml:\\d+:\\d+: waves: '0' is not a number of instances")
                .contains("'2-4' is not a window");

        app.with(WAVES.formatted("canary: 1, waves: [1, 50%], healthy_for: 0"));
        assertThat(all("bad configure").deploy().exits(1).err()).contains("Rollout: aborted, since the canary");
        assertThat(configured()).containsExactly("bad configure", "one");

        app.forgetEvents();
        assertThat(all("two").deploy("--no-wait").ok().err()).contains("It goes on only while");
        assertThat(rollout("pause").ok().out()).contains("Rollout: paused", "0 of 3 instances healthy");
        app.waitsFor("waiting for the rollout to be resumed");
        assertThat(app.events()).isEmpty();

        assertThat(rollout("resume").ok().err()).contains("Rollout: canary", "Rollout: wave 2", "Rollout: complete");
        assertThat(app.operations().stream().map(each -> each.split(" ", -1)[1]))
                .as("one instance after the other")
                .containsExactly(
                        "stop", "configure", "start", "stop", "configure", "start", "stop", "configure", "start");
        assertThat(rollout("abort").exits(1).err()).contains("is complete; `tutti rollback");
        assertThat(FLEET.tutti("audit", app.id).ok().out()).contains("wave 2", "pause", "abort: the canary");
    }

    @Test
    void aPatternGoesInWavesAndTakingARevisionBackDeletesNothingWhereItNeverRan() {
        String policies = WAVES.formatted("healthy_for: 0")
                + "\n  - anew: {type: tutti.policies.Update, targets: [cache], properties: {replace: true}}";
        String renaming =
                "\n  - moved: {type: tutti.policies.Update, targets: [store], properties: {renamed_from: db}}";
        String all = "'*'";
        app.node("db", all).node("cache", all).with(policies);
        deployed();

        app.without("db").node("store", all).node("cache", all, "properties: {setting: two}");
        app.with(policies + renaming).deploy("--no-wait", "--yes").ok();
        app.run("rollback", "--yes").ok();
        assertThat(app.events()).isEmpty();

        app.deploy("--no-wait", "--yes").ok();
        app.without("store").node("db", all).node("cache", all).with(policies);
        app.deploy("--yes").ok();
        assertThat(app.events()).isEmpty();
    }

    @Test
    void allOrNothingTouchesNothingOnARefusalAndTakesAllBackOnALaterFailure() throws IOException {
        all("one").with(TOGETHER.formatted(""));
        deployed();

        all("two")
                .file("unknown.bin", "")
                .node(
                        "odd",
                        "c",
                        "interfaces: {Standard: {operations: {create: {implementation: {primary: {file: unknown.bin, type: tosca.artifacts.Deployment.Image.VM}}}}}}");
        assertThat(app.deploy().exits(1).err())
                .contains("All or nothing: aborted, since c/1@dev did not confirm", "an executor for");
        assertThat(app.events()).isEmpty();

        app.without("odd")
                .node("on_c", "c", "properties: {setting: bad configure}")
                .set("on_c.configure.hang");
        Command deploy = app.beginDeploy("--yes");
        app.awaitOperation("on_a start");
        app.awaitOperation("on_b start");
        Await.until(() -> assertThat(deploy.errSoFar()).contains("All or nothing: committed"));
        deploy.process().destroyForcibly();
        deploy.result();
        app.forgetEvents().clear("on_c.configure.hang");

        Await.until(() ->
                assertThat(app.events()).contains("on_a configure one", "on_b configure one", "on_c configure one"));
        assertThat(app.run("wait").exits(1).out()).contains("rolled-back");
    }

    @Test
    void aClosedWindowHoldsARevisionBackInItsOwnTimeZone() {
        LocalTime there = LocalTime.now(ZoneId.of("Pacific/Auckland")).truncatedTo(ChronoUnit.MINUTES);
        String window = "window: '" + there.minusHours(1) + "-" + there.plusHours(1) + "', time_zone: ";
        app.node("db", "a").with(WAVES.formatted(window + "Pacific/Auckland"));
        deployed();

        app.node("db", "a", "properties: {setting: two}").with(WAVES.formatted(window + "Europe/Berlin"));
        app.deploy("--no-wait").ok();

        app.waitsFor("waiting for its window", "in Europe/Berlin");
        assertThat(app.events()).isEmpty();
        app.run("undeploy", "--yes").ok();
    }

    @Test
    @Tag("slow")
    void theServerCarriesOnWithoutAnOfflineGatewayWhichCatchesUpByItself() {
        all("one").with(WAVES.formatted("waves: 1, healthy_for: 1"));
        deployed();
        stop("b");

        all("two").deploy("--no-wait").ok();
        try (var server = new Served(FLEET).live()) {
            Await.until(() -> assertThat(server.get("/api/deployments/" + app.id + "/summary")
                            .get("rollout")
                            .text("state"))
                    .isEqualTo("complete"));
        }
        assertThat(configured()).containsExactly("two", "two");

        start("b");
        app.awaitOperation("on_b start");
    }

    @Test
    @Tag("slow")
    void preparedAgentsWaitThroughARestartAndATimeoutAborts() {
        all("one").with(TOGETHER.formatted(", properties: {timeout: 1}"));
        stop("c");
        app.deploy("--no-wait").ok();
        kill("a");
        start("a");
        Await.until(() -> assertThat(rollout("status").ok().out())
                .contains("2 prepared", "a/1@dev: waiting for the deployer's commit or abort"));

        assertThat(app.run("wait").exits(1).err()).contains("c/1@dev did not confirm within 1 s");
        assertThat(app.events()).isEmpty();

        start("c");
        app.with(TOGETHER.formatted("")).set("on_c.start.fail");
        assertThat(app.deploy().exits(1).out())
                .as("a first deployment goes back to nothing")
                .contains("rolled-back");
        assertThat(app.operations()).contains("on_c delete");
    }

    @Test
    void aLackOfRoomAbortsAllOrNothingAndWhatTheOthersHadReservedIsFreeAgain() throws IOException {
        String needs = "\n  - %s_room: {type: tutti.policies.Needs, targets: [%1$s], properties: {mem_size: %s}}";
        Path settings = Files.writeString(FLEET.folderOf("a").resolve("agent.yaml"), "capacity: {memory: 100 MiB}");
        try {
            app.node("db", "a")
                    .node("web", "b")
                    .with(TOGETHER.formatted("") + needs.formatted("db", "60 MiB") + needs.formatted("web", "900 TiB"));

            assertThat(app.deploy().exits(1).err()).contains("b/1@dev did not confirm", "too little memory");

            assertThat(app.events()).isEmpty();
            App next = new App(FLEET, folder.resolve("next")).node("db", "a");
            next.with(TOGETHER.formatted("") + needs.formatted("db", "60 MiB"))
                    .deploy()
                    .ok();
            next.run("undeploy", "--yes").ok();
        } finally {
            Files.delete(settings);
        }
    }

    @Test
    @Tag("slow")
    void oneOfflineAgentOfAPatternAbortsAllOrNothing() {
        stop("c");
        app.node("db", "'*'").with(TOGETHER.formatted(", properties: {timeout: 1}"));

        assertThat(app.deploy().exits(1).err()).contains("c/1@dev did not confirm within 1 s");
        assertThat(app.events()).isEmpty();
    }

    @Test
    @Tag("slow")
    void aFailureWithinTheBudgetIsListedAndOneMoreTakesAllBack() {
        all("one").with(WAVES.formatted("waves: 1, healthy_for: 0, failure_budget: 1"));
        app.deploy().ok();
        List<String> order = app.operations().stream()
                .filter(each -> each.endsWith(" create"))
                .map(each -> each.replaceAll("on_| create", ""))
                .toList();
        Consumer<String> spoil = agent -> app.node("on_" + agent, agent, "properties: {setting: bad configure}");

        all("two").forgetEvents();
        order.subList(1, 3).forEach(spoil);
        assertThat(app.deploy().exits(1).err()).contains("the failure budget of 1 is exceeded");
        assertThat(configured())
                .containsExactlyInAnyOrder("two", "bad configure", "bad configure", "one", "one", "one");

        all("three").forgetEvents();
        spoil.accept(order.get(1));
        app.deploy("--no-wait").ok();
        assertThat(FLEET.tutti("rollout", "resume", app.id, "--skip", order.get(2))
                        .ok()
                        .err())
                .contains("Rollout: complete", "on_" + order.get(1));
        assertThat(configured()).containsExactly("three", "bad configure", "one", "three");
    }

    @Test
    @Tag("slow")
    void aGatewayThatCatchesUpKeepsTheWindowInTheTimeZoneOfItsSystem() throws IOException {
        Function<String, String> aroundNowIn = zone -> {
            LocalTime there = LocalTime.now(ZoneId.of(zone)).truncatedTo(ChronoUnit.MINUTES);
            return WAVES.formatted("window: '" + there.minusHours(1) + "-" + there.plusHours(1) + "'");
        };
        Path home = FLEET.folderOf("a");
        stop("a");
        app.node("db", "a").with(aroundNowIn.apply("UTC")).deploy("--no-wait").ok();

        var abroad = new OwnAgent(home, "export TZ=Asia/Tokyo");
        try (abroad) {
            app.waitsFor("waiting for its window", "in Asia/Tokyo");
            assertThat(app.events()).isEmpty();
            app.with(aroundNowIn.apply("Asia/Tokyo")).deploy().ok();
        }
    }
}
