package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One model on the instances store/1 and store/2, and on till/1 of another organisation. */
@Tag("fleet")
class SitesTest {
    private static final String SETTING = "properties: {setting: {get_input: setting}}";
    private static final String SLOWLY =
            "policies:\n  - slowly: {type: tutti.policies.Rollout, properties: {healthy_for: 0}}";
    private static LocalFleet fleet;

    @TempDir
    Path folder;

    private App app;

    @BeforeAll
    static void startFleet() {
        fleet = new LocalFleet("store,till@other");
        fleet.dev("add", "store", "--label", "site=berlin");
    }

    @AfterAll
    static void endFleet() {
        fleet.close();
    }

    @BeforeEach
    void makeApp() {
        app = new App(fleet, folder)
                .with(
                        "inputs:\n  setting: {type: string, constraints: [max_length: 20]}\n  image: {type: string, default: v1}");
    }

    @AfterEach
    void closeStage() throws IOException {
        app.closeStage();
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private void assertEvents(String... events) {
        Await.until(() -> assertThat(app.events()).containsExactlyInAnyOrder(events));
        app.forgetEvents();
    }

    @Test
    void eachGatewayRunsWithItsOwnValuesAndNoOtherHasThem() throws IOException {
        app.node("web", "store", "properties: {setting: {get_input: setting}, image: {get_input: image}}");
        assertThat(app.plan(
                                "--instance-inputs",
                                file("bad.csv", "instance,setting,imag\nstore/1," + "x".repeat(21) + "\nshop/1,x\n"))
                        .exits(1)
                        .err())
                .contains(
                        "bad.csv:1:18: the model has no input imag; did you mean image?",
                        "bad.csv:2:9: input setting is",
                        "bad.csv:3:1: shop is not an agent",
                        "input setting has no value for store/2");

        app.deploy(
                        "--instance-inputs",
                        file(
                                "sites.csv",
                                "\uFEFFGateway;Setting;image\r\n1;\"first;own\";\r\nstore/2;second-own;v2\r\n"))
                .ok();
        assertEvents(
                "web create v1",
                "web configure first;own",
                "web start",
                "web create v2",
                "web configure second-own",
                "web start");
        assertThat(FleetTest.everythingIn(fleet.folderOf("store/1")))
                .contains("first;own")
                .doesNotContain("second-own");
        assertThat(app.deploy().ok().err()).contains("are those of revision 1");

        Path one = file("one.yaml", "store/2: {setting: changed}");
        assertThat(app.plan("--instance-inputs", one).ok().out())
                .contains("reconfigured  web", "input setting on store/2: \"second-own\" -> \"changed\"")
                .doesNotContain("store/1");
        app.deploy("--instance-inputs", one).ok();
        assertEvents("web stop second-own", "web configure changed", "web start");

        app.deploy("--instance-inputs", file("failing.yaml", "store/2: {setting: bad configure}"))
                .exits(1);
        assertEvents("web stop changed", "web configure bad configure", "web configure changed", "web start");
        app.run("rollback", "--to", 1).ok();
        assertEvents("web stop changed", "web configure second-own", "web start");

        app.run("undeploy", "--yes").ok();
        assertEvents("web stop first;own", "web delete v1", "web stop second-own", "web delete v2");
    }

    @Test
    void aGatewayThatComesBackInMidRolloutFindsItsStableValuesWithNoOperator() throws IOException {
        app.node("web", "store", SETTING);
        fleet.dev("stop", "store/2");
        try {
            app.deploy("--instance-inputs", file("old.csv", "instance,setting\n1,old-1\n2,old-2"))
                    .ok();
            assertEvents("web create v1", "web configure old-1", "web start");
            app.with("inputs:\n  setting: {type: string}\n" + SLOWLY)
                    .deploy("--no-wait", "--instance-inputs", file("new.csv", "instance,setting\n1,new-1\n2,new-2"))
                    .ok();
        } finally {
            fleet.dev("start", "store/2");
        }
        assertEvents("web create v1", "web configure old-2", "web start");

        app.run("wait").ok();
        assertEvents(
                "web stop old-1",
                "web configure new-1",
                "web start",
                "web stop old-2",
                "web configure new-2",
                "web start");
    }

    @Test
    @Tag("slow")
    @Tag("broker")
    void aNewGatewayIsHandedItsStableValuesAndAnAbortTakesAllBackToTheirOwn() throws IOException {
        try (var own = new LocalFleet("store")) {
            app = new App(own, Files.createDirectories(folder.resolve("own")))
                    .with("inputs:\n  setting: {type: string}\n" + SLOWLY)
                    .node("web", "store", SETTING);
            app.deploy("--instance-inputs", file("old.csv", "instance,setting\n1,old-1\n2,old-2"))
                    .ok();
            app.forgetEvents();
            app.deploy("--instance-inputs", file("bad.csv", "instance,setting\n1,bad configure\n2,new-2"))
                    .exits(1);
            assertEvents("web stop old-1", "web configure bad configure", "web configure old-1", "web start");

            own.dev("add", "store");
            Await.until(() -> assertThat(app.run("status").out()).contains("its own inputs"));
            app.run("wait").exits(1);
            assertEvents("web create v1", "web configure old-2", "web start");
            app.run("rollback").ok();
            assertThat(app.events()).isEmpty();
        }
    }

    @Test
    @Tag("slow")
    void theAgentsOfAPatternHaveRowsAndWavesAndOnlyAGatewayWithItsValuesGetsASeat() throws IOException {
        try (var own = new LocalFleet("shop-a,shop-b")) {
            app = new App(own, Files.createDirectories(folder.resolve("own")))
                    .file("service.yaml", """
                    tosca_definitions_version: tosca_simple_yaml_1_3
                    imports: [parts.yaml]
                    topology_template:
                      inputs: {setting: {type: string}}
                      node_templates:
                        web: {type: Part, properties: {setting: {get_input: setting}}}
                      groups:
                        shops: {type: AgentGroupDefinition, members: [web], properties: {agent: shop-*, count: 2}}
                    """ + SLOWLY.indent(2));
            Function<Path, Command.Result> deploy = rows -> own.tutti(
                    "deploy",
                    app.model.resolve("service.yaml"),
                    "--name",
                    app.id,
                    "--no-wait",
                    "--instance-inputs",
                    rows);
            assertThat(deploy.apply(file("bad.csv", "instance,setting\n1,a1\nshop-b,b1"))
                            .exits(1)
                            .err())
                    .contains("write shop-a/1 or shop-b/1", "shop-b is an agent");
            assertThat(deploy.apply(file("sites.csv", "instance,setting\nshop-a/1,a1\nshop-b/1,b1"))
                            .ok()
                            .err())
                    .contains("It goes on only while");
            var server = new Served(own);
            try (server) {
                assertEvents(
                        "web create v1",
                        "web configure a1",
                        "web start",
                        "web create v1",
                        "web configure b1",
                        "web start");
                Await.until(() ->
                        assertThat(own.tutti("rollout", "status", app.id).out()).contains("complete"));

                own.dev("add", "shop-a");
                Await.until(() -> assertThat(app.run("status").out())
                        .containsPattern("shop-a/2 +refuses +no value for the input setting"));
                deploy.apply(file("more.csv", "instance,setting\nshop-a/2,a2")).ok();
                assertEvents("web create v1", "web configure a2", "web start");
            }
        }
    }

    @Test
    @Tag("slow")
    void anOrganisationThatLosesItsDelegationDoesNotGainTheFacts() throws IOException {
        try (var own = new LocalFleet("desk,till@other")) {
            Path settings = own.folderOf("till@other").resolve("agent.yaml");
            String terms = "organisations: {dev: {delegate: %s, user: " + System.getProperty("user.name") + "}}";
            app = new App(own, Files.createDirectories(folder.resolve("own")))
                    .node("gateway", "till@other", "type: tutti.nodes.Instance")
                    .node("web", "till@other", "properties: {setting: {get_attribute: [gateway, facts, os]}}");
            for (boolean delegates : List.of(true, false)) {
                own.dev("stop", "till@other");
                Files.writeString(settings, terms.formatted(delegates));
                own.dev("start", "till@other");
                app.deploy("--no-wait").ok();
                app.waitsFor("this instance's labels and facts");
            }
            assertThat(app.events()).isEmpty();
        }
    }

    @Test
    void anotherOrganisationApprovesEachValueBeforeItRuns() throws IOException {
        app.node("web", "till@other", SETTING);
        app.deploy("--no-wait", "--instance-inputs", file("sites.csv", "instance,setting\ntill/1,one"))
                .ok();
        assertThat(approve()).contains("+instance 1: {\"setting\":\"one\"}");
        assertEvents("web create v1", "web configure one", "web start");

        fleet.tutti(
                        "policy",
                        "set",
                        file(
                                "policies.yaml",
                                "rules: {small: {when: \"node.properties.setting == 'large'\", deny: too large}}"),
                        "--as",
                        "other")
                .ok();
        app.deploy("--no-wait", "--instance-inputs", file("sites.csv", "instance,setting\ntill/1,large"))
                .ok();
        assertThat(fleet.tutti("approve", app.id + "@dev", "--as", "other", "--yes")
                        .exits(1)
                        .err())
                .contains("too large");

        app.deploy("--no-wait", "--instance-inputs", file("sites.csv", "instance,setting\ntill/1,two"))
                .ok();
        Await.until(() -> assertThat(app.state()).isEqualTo("awaiting-approval"));
        assertThat(app.events()).isEmpty();
        assertThat(approve())
                .containsSubsequence("-instance 1: {\"setting\":\"one\"}", "+instance 1: {\"setting\":\"two\"}");
        assertEvents("web stop one", "web configure two", "web start");
    }

    private String approve() {
        return fleet.tutti("approve", app.id + "@dev", "--as", "other", "--yes")
                .ok()
                .out();
    }

    @Test
    void aNodeReadsItsGatewaysFactsAndFollowsJustTheLabelsThatItReads() {
        app.with("")
                .node("gateway", "store", "type: tutti.nodes.Instance")
                .node("web", "store", "properties: {setting: {get_attribute: [gateway, labels, site]}}")
                .node(
                        "db",
                        "store",
                        "properties: {setting: {concat: [{get_attribute: [gateway, name]}, ' ', {get_attribute: [gateway, facts, os]}]}, account: {free: {get_attribute: [gateway, facts, memory.free]}}}",
                        "interfaces: {Standard: {operations: {start: {inputs: {FREE: {get_property: [SELF, account]}}}}}}");
        app.deploy("--no-wait").ok();
        assertEvents(
                "db create v1",
                "db create v1",
                "db configure 1 linux",
                "db configure 2 linux",
                "db start",
                "db start",
                "web create v1",
                "web configure berlin",
                "web start");
        Await.until(() ->
                assertThat(app.run("status").out()).contains("the label site, which this instance does not have"));

        fleet.tutti("agent", "label", "store/1", "site=bonn").ok();
        assertEvents("web create v1", "web configure bonn", "web start");
        fleet.tutti("agent", "label", "store", "floor=2").ok();
        fleet.tutti("agent", "label", "store/2", "site=kiel").ok();
        assertEvents("web stop berlin", "web configure kiel", "web start");
    }

    @Test
    @Tag("slow")
    @Tag("broker")
    void aLateGatewayWaitsForItsValuesWhichOutlastAWipedBrokerAndARestart() throws IOException {
        try (var own = new LocalFleet("store")) {
            app = new App(own, Files.createDirectories(folder.resolve("own")))
                    .with("inputs:\n  setting: {type: string}")
                    .node("web", "store", SETTING);
            assertThat(app.deploy("--instance-inputs", file("sites.csv", "instance,setting\n1,one\n2,two"))
                            .ok()
                            .err())
                    .contains("not known yet: store/2");
            assertEvents("web create v1", "web configure one", "web start");

            own.dev("stop", "broker");
            own.dev("stop", "store");
            own.dev("start", "store");
            own.wipeBroker();
            own.dev("add", "store");
            own.dev("add", "store");
            app.waitsFor("its own value of the input setting");
            Command waiting = own.begin("wait", app.id, "--instance", "store/2");
            waiting.result().ok();
            assertEvents("web create v1", "web configure two", "web start");

            app.deploy("--instance-inputs", file("more.csv", "instance,setting\n3,three"))
                    .ok();
            assertEvents("web create v1", "web configure three", "web start");
        }
    }
}
