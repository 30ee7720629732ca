package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A hub, a store, and a partner's gateway. Each test goes on from where the last has left the fleet. */
@Tag("fleet")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InventoryTest {
    private static final String MODEL = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            imports: [parts.yaml]
            topology_template:
              inputs:
                stores: {type: string, default: store-1}
                where: {type: string, default: (site=berlin)}
              node_templates:
                db: {type: Part}
                till:
                  type: Part
                  artifacts: {manual: manual.txt}
                  requirements: [peer: db]
                log:
                  type: Part
                  requirements: [peer: {node: till, relationship: Woven}]
              groups:
                hub: {type: AgentGroupDefinition, members: [log]}
                stores:
                  type: AgentGroupDefinition
                  members: [db, till]
                  properties: {agent: {get_input: stores}, selector: {get_input: where}}
              outputs:
                tills: {value: {get_attribute: [till, ALL, address]}}
            """;
    private static final String MANUAL = "only for those who take part";

    private LocalFleet fleet;
    private App app;
    private Path model;

    @BeforeAll
    void up(@TempDir Path folder) {
        fleet = new LocalFleet("hub,store-1,kiosk@other");
        app = new App(fleet, folder).file("service.yaml", MODEL).file("manual.txt", MANUAL);
        model = app.model.resolve("service.yaml");
    }

    @AfterAll
    void down() {
        fleet.close();
    }

    private Tree agents(Object... arguments) {
        return fleet.tutti(Stream.concat(Stream.of("agents", "--json"), Stream.of(arguments))
                        .toArray())
                .ok()
                .json();
    }

    private Command.Result deploy(Object... options) {
        return fleet.tutti(
                Stream.concat(Stream.of("deploy", model, "--name", app.id, "--timeout", 60), Stream.of(options))
                        .toArray());
    }

    /** Waits for just these of the operations that matter here. */
    private void expect(String... operations) {
        Await.until(() -> assertThat(app.operations().stream()
                        .filter(each -> !each.contains("configure") && !each.contains("_source")))
                .containsExactlyInAnyOrder(operations));
    }

    @Test
    @Order(1)
    void factsReachTheOwnOrganisationAndAnotherOnlyWhileItIsGranted(@TempDir Path folder) throws IOException {
        Await.until(() -> {
            Tree own = agents("(&(memory.free>=1)(disk.free>=1)(load>=0.0)(cores<=1000)(runtime.version>=0.0.1))");
            assertThat(own.column("name", "ageIsCertain")).isEqualTo(Map.of("hub@dev", "true", "store-1@dev", "true"));
            assertThat(Long.parseLong(own.where("name", "hub@dev").text("age"))).isLessThan(30);
        });
        assertThat(fleet.tutti("agents", "(memory.free>=256MB)").exits(1).err()).contains("a plain number, of MiB");

        Path settings = Files.writeString(folder.resolve("agent.yaml"), "organisations: {other: {grant: [facts]}}");
        fleet.tutti("agent", "configure", "hub", "--settings", settings).ok();
        Await.until(() -> assertThat(agents("--as", "other").column("name", "online"))
                .isEqualTo(Map.of("kiosk@other", "true", "hub@dev", "true")));

        fleet.tutti("undeploy", "settings.hub", "--yes").ok();
        Await.until(() -> assertThat(fleet.tutti("agents", "--as", "other").ok().out())
                .contains("MEMORY", "kiosk@other")
                .doesNotContain("hub"));
    }

    @Test
    @Order(2)
    void aGatewayJoinsAndLeavesByItsLabelsAndFetchesNothingUntilItMatches() throws IOException {
        assertThat(deploy("--input", "where=(site=berlin").exits(1).err())
                .containsPattern("service.yaml:\\d+:\\d+: .*'\\)' is missing");
        assertThat(fleet.tutti("agent", "label", "store-1", "arch=arm64")
                        .exits(1)
                        .err())
                .contains("name of a fact");

        deploy("--no-wait").ok();
        Await.until(() -> assertThat(app.run("status").ok().out())
                .contains("standing by", "No instance matches (site=berlin), so nothing runs db, till."));
        Path kept = Path.of(fleet.member("store-1").text("dir"), "state/deployments", app.id + "@dev");
        try (Stream<Path> files = Files.walk(kept)) {
            assertThat(files.filter(Files::isRegularFile)).containsExactly(kept.resolve("journal"));
        }

        fleet.tutti("agent", "label", "store-1/1", "site=berlin").ok();
        expect("db create", "db start", "till create", "till start", "log create", "log start", "log add_target");
        assertThat(fleet.tutti("plan", model, "--name", app.id).ok().out())
                .contains("stores, (site=berlin): 1 of 1: store-1/1@dev");

        app.forgetEvents();
        fleet.dev("stop", "store-1");
        assertThat(fleet.tutti("agent", "label", "store-1", "--remove", "site")
                        .ok()
                        .err())
                .contains("is offline");
        assertThat(agents("(&(online=false)(site=berlin)(memory.free=*))").column("name", "ageIsCertain"))
                .isEqualTo(Map.of("store-1@dev", "true"));
        fleet.dev("start", "store-1");
        expect("till stop", "db stop", "log remove_target");
        assertThat(app.operations()).containsSubsequence("till stop", "db stop");

        app.forgetEvents();
        fleet.tutti("rollback", "labels.store-1").ok();
        expect("db start", "till start", "log add_target");
    }

    @Test
    @Order(3)
    void neitherAChangingFactNorDamagedLabelsStopWhatRunsNotEvenAfterARestart() throws IOException {
        app.forgetEvents();
        deploy("--input", "where=(&(site=berlin)(memory.free>=999999999))").ok();
        fleet.kill("store-1");
        Path labels = Path.of(fleet.member("store-1").text("dir"), "state/sent-labels.json");
        Files.writeString(labels, "{");
        fleet.dev("start", "store-1");
        app.run("wait", "--require-all").ok();
        fleet.tutti("agent", "label", "store-1/1", "site=berlin", "floor=1").ok();
        assertThat(app.nodeStates().values()).containsOnly("started");
        assertThat(app.events()).isEmpty();
    }

    @Test
    @Order(4)
    @Tag("slow")
    void aPatternKeepsWhatRunsTakesInLaterAgentsAndAsksBeforeItDropsOne() {
        assertThat(deploy("--input", "stores=*").exits(1).err()).contains("'hub' and '*' have an agent in common");
        deploy("--input", "stores=store-*", "--input", "where=(site=berlin)").ok();
        assertThat(app.events()).isEmpty();

        try (var server = new Served(fleet)) {
            fleet.dev("add", "store-2", "--label", "site=berlin");
            expect("db create", "db start", "till create", "till start", "log add_target");
            Await.until(() -> assertThat(server.log()).contains("takes in store-2"));
        }
        Await.until(() -> assertThat(
                        app.run("outputs", "--json").ok().json().get("tills").items())
                .hasSize(2));

        app.forgetEvents();
        assertThat(deploy("--input", "stores=*-1").exits(1).err())
                .contains("till on store-2: '*-1' does not cover this agent");
        deploy("--input", "stores=*-1", "--yes").ok();
        expect("till stop", "till delete", "db stop", "db delete", "log remove_target");
        app.run("undeploy", "--yes", "--timeout", 60).ok();
    }

    @Test
    @Order(5)
    @Tag("slow")
    void aDeployWaitsWhileTheOnlyInstanceThatMatchesIsOffline() throws IOException {
        app.file("alone.yaml", """
                tosca_definitions_version: tosca_simple_yaml_1_3
                imports: [parts.yaml]
                topology_template:
                  node_templates:
                    db: {type: Part}
                  groups:
                    all: {type: AgentGroupDefinition, members: [db], properties: {agent: "*", selector: (name=store-1)}}
                """);
        fleet.dev("stop", "store-1");
        fleet.tutti("deploy", app.model.resolve("alone.yaml"), "--name", "alone", "--no-wait")
                .ok();
        Await.until(() -> assertThat(fleet.tutti("status", "alone").out())
                .contains("deploying", "No instance that is online matches"));
        fleet.dev("start", "store-1");
        assertThat(fleet.tutti("wait", "alone", "--timeout", 60).ok().out()).doesNotContain("No instance");
    }

    @Test
    @Order(6)
    void anotherOrganisationsPatternAndSelectorTellNothingAndRunNothingUntilItHasApproved() throws IOException {
        app.forgetEvents().file("abroad.yaml", """
                tosca_definitions_version: tosca_simple_yaml_1_3
                imports: [parts.yaml]
                topology_template:
                  node_templates:
                    advert: {type: Part}
                  groups:
                    all: {type: AgentGroupDefinition, members: [advert], properties: {agent: k*@other, selector: (screen=*)}}
                """);
        Path abroad = app.model.resolve("abroad.yaml");
        assertThat(fleet.tutti("plan", abroad, "--name", "abroad").ok().out())
                .contains("kiosk@other")
                .doesNotContain("kiosk/1");
        fleet.tutti("deploy", abroad, "--name", "abroad", "--no-wait").ok();
        Await.until(() -> assertThat(fleet.tutti("status", "abroad").out())
                .contains("awaiting-approval")
                .doesNotContain("standing by", "No instance matches"));

        assertThat(fleet.tutti("--as", "other", "approve", "abroad@dev", "--yes")
                        .ok()
                        .out())
                .contains("(screen=*)");
        assertThat(fleet.tutti("wait", "abroad", "--timeout", 60).ok().err()).contains("No instance matches");
        assertThat(app.operationsOf("advert")).isEmpty();

        fleet.tutti("agent", "label", "kiosk@other", "screen=wide").exits(1);
        fleet.tutti("--as", "other", "agent", "label", "kiosk", "screen=wide").ok();
        app.awaitOperation("advert start");
    }
}
