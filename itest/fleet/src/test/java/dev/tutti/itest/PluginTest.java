package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How plugins, and their types, get to where they are needed. */
class PluginTest extends PluginFleetTest {
    private static final String CARRIED = "artifacts: {bundle: plugins/probe.jar}";

    @Test
    void theExampleIsBuiltOnItsOwnInstalledAndInvoked() throws IOException {
        Path project = folder.resolve("my plugin");
        run("cp", "-r", Command.CHECKOUT.resolve("examples/plugin").toString(), project.toString());
        run("mvn", "--batch-mode", "--quiet", "--file", project.toString(), "package");
        Path gauge = Files.writeString(folder.resolve("gauge"), "21500 millidegrees\n");

        FLEET.tutti("plugin", "install", project.resolve("target/gauge.jar"), "--to", "p")
                .ok();
        FLEET.tutti("deploy", project.resolve("service.yaml"), "--name", app.id, "--agent", "p")
                .ok();
        String out = app.run("invoke", "uptime", "Sensor.read", "--input", "file=" + gauge, "--input", "scale=0.001")
                .ok()
                .out();

        assertThat(out).isEqualTo("reading: 21.5\n");
        assertThat(app.run("outputs").ok().out()).isEqualTo("seconds: 21.5\n");
        assertThat(versions()).containsEntry("com.example.gauge", "1.0.0");
        remove("com.example.gauge").ok();
        assertThat(versions()).doesNotContainKey("com.example.gauge").containsKey("dev.tutti.shell");
        assertThat(app.run("invoke", "uptime", "Sensor.read").exits(1).err())
                .contains("no executor for com.example.artifacts.Gauge");
    }

    @Test
    @Tag("slow")
    void anInstallTakesTheOptionsOfARollout() throws IOException {
        Path jar = probe(1).saveAs(folder.resolve("probe.jar"));
        assertThat(FLEET.tutti("plugin", "install", jar, "--to", "p", "--waves", "0")
                        .exits(1)
                        .err())
                .contains("--waves: '0' is not a number of instances");

        assertThat(FLEET.tutti(
                                "plugin",
                                "install",
                                jar,
                                "--to",
                                "p",
                                "--waves",
                                "10%,5",
                                "--healthy-for",
                                "0",
                                "--window",
                                "0:00-24:00")
                        .ok()
                        .err())
                .contains("Rollout: canary", "Rollout: complete");
        assertThat(versions()).containsKey(name);
    }

    @Test
    void anOperationWaitsForItsExecutorAndGoesOnWhenItArrives() throws IOException {
        Path jar = probe(1).saveAs(folder.resolve("types/probe.jar"));
        app.node("valve", "p", "type: " + name + ".Node");
        assertThat(FLEET.tutti("validate", app.save()).exits(1).err()).contains(name + ".Node");

        app.deploy("--profile-path", jar.getParent(), "--no-wait").ok();
        app.waitsFor("waiting for an executor for " + name + ".Artifact");
        install(probe(1)).ok();

        app.run("wait").ok();
        assertThat(events()).containsExactly("1 starts", "1 runs valve.start");
    }

    @Test
    void aModelsPluginComesBeforeItsOtherNodesAndGoesAfterThem() throws IOException {
        app.node("old", "p").node("kept", "p").deploy().ok();
        app.forgetEvents();
        probe(1).saveAs(app.model.resolve("plugins/probe.jar"));

        app.without("old")
                .node("valve", "p", "type: " + name + ".Node")
                .node("plugin", "p", "type: tutti.nodes.Plugin", CARRIED);
        app.deploy("--yes").ok();
        assertThat(events()).containsExactly("1 starts", "old stop s1", "old delete v1", "1 runs valve.start");

        probe(2).saveAs(app.model.resolve("plugins/probe.jar"));
        app.forgetEvents()
                .node("valve", "p", "type: " + name + ".Node", "properties: {setting: s2}")
                .deploy()
                .ok();
        awaitEvent("1 stops");
        assertThat(events()).containsSubsequence("2 starts", "2 runs valve.stop", "2 runs valve.start");

        app.forgetEvents().run("undeploy", "--yes").ok();
        awaitEvent("2 stops");
        assertThat(events()).containsSubsequence("2 runs valve.stop", "2 stops");
    }

    @Test
    void aPluginThatLeavesTheModelStaysToStopTheNodeThatNoLongerUsesIt() throws IOException {
        probe(1).saveAs(app.model.resolve("plugins/probe.jar"));
        String byProbe =
                "interfaces: {Standard: {operations: {stop: {implementation: {primary: {type: %s.Artifact, file: x}}}}}}";
        app.node("plugin", "p", "type: tutti.nodes.Plugin", CARRIED)
                .node("valve", "p", byProbe.formatted(name))
                .deploy()
                .ok();

        app.forgetEvents()
                .without("plugin")
                .node("valve", "p", "properties: {setting: s2}")
                .deploy("--yes")
                .ok();

        awaitEvent("1 stops");
        assertThat(events()).containsSubsequence("1 runs valve.stop", "1 stops").contains("valve start");
    }

    @Test
    void theTypesOfADerivedPluginNodeInAnArchiveAreKnownInTosca2() throws IOException {
        probe(1).saveAs(folder.resolve("packed/probe.jar"));
        Files.writeString(folder.resolve("packed/service.yaml"), """
                tosca_definitions_version: tosca_2_0
                imports: [{profile: "dev.tutti:1.0"}, {profile: NAME, namespace: probe}]
                node_types:
                  Mine: {derived_from: tutti.nodes.Plugin, artifacts: {bundle: probe.jar}}
                service_template:
                  node_templates:
                    plugin: {type: Mine}
                    valve: {type: "probe:NAME.Node"}
                """.replace("NAME", name));
        run(
                "jar",
                "cMf",
                folder.resolve("packed.csar").toString(),
                "-C",
                folder.resolve("packed").toString(),
                ".");

        assertThat(FLEET.tutti("validate", folder.resolve("packed.csar")).ok().out())
                .contains("2 nodes");
    }

    @Test
    void aBundleCanBeAnOperationsImplementationAndRunsInsideTheAgent() throws IOException {
        probe(3).saveAs(app.model.resolve("operations.jar"));
        app.file("data.txt", "")
                .node(
                        "valve",
                        "p",
                        "artifacts: {data: data.txt}",
                        "interfaces: {Standard: {operations: {create: operations.jar, configure: {implementation: {primary: operations.jar, timeout: 300}}}}}");
        app.deploy().ok();

        Tree outputs = app.run("invoke", "valve", "Standard.configure", "--json")
                .ok()
                .json()
                .items()
                .get(0)
                .get("outputs");

        assertThat(outputs.text("pid")).isEqualTo(FLEET.member("p").text("pid"));
        assertThat(outputs.text("context")).isEqualTo("[data.txt] false 5");
        assertThat(events())
                .containsExactly(
                        "3 starts",
                        "3 runs valve.create",
                        "3 runs valve.configure",
                        "valve start",
                        "3 runs valve.configure");
        assertThat(versions()).doesNotContainKey(name);
    }

    @Test
    void ofTwoClaimsTheHighestVersionWinsUntilItIsWithdrawn() throws IOException {
        probe(2).saveAs(app.model.resolve("plugins/probe.jar"));
        app.node("plugin", "p", "type: tutti.nodes.Plugin", CARRIED).deploy().ok();

        assertThat(install(probe(1)).ok().err()).contains("keeps version 2.0.0");
        assertThat(install(probe(1).importing("com.acme.absent")).exits(1).err())
                .contains("com.acme.absent");
        app.run("undeploy", "--yes").ok();

        assertThat(versions()).containsEntry(name, "1.0.0");
    }

    @Test
    void pluginsComeBackWithNoBrokerAndADamagedOneGivesWayToTheRuntimesOwn() throws IOException {
        install(probe(1)).ok();
        Path shell = TestBundle.copyOf("plugins/tutti-shell").saveAs(folder.resolve("shell.jar"));
        FLEET.tutti("plugin", "install", shell, "--to", "p").ok();
        FLEET.dev("stop", "broker");
        FLEET.kill("p");
        app.forgetEvents();
        Files.writeString(FLEET.folderOf("p").resolve("state/bundles/" + Digests.of(shell) + ".jar"), "worn flash");

        startAgent();
        awaitEvent("1 starts");

        FLEET.dev("start", "broker");
        app.node("script", "p").deploy().ok();
        assertThat(versions())
                .containsEntry(name, "1.0.0")
                .hasEntrySatisfying(
                        "dev.tutti.shell", version -> assertThat(version).isNotEqualTo("9.0.0"));
        remove("dev.tutti.shell").ok();
    }

    @Test
    void neitherAPluginsExportsNorATransportThatHasBrokenCutTheGatewayOffAtItsNextStart() throws IOException {
        install(probe(1).header("Export-Package", "com.fasterxml.jackson.core;version=2.99"))
                .ok();
        TestBundle modem = TestBundle.copyOf("plugins/tutti-mqtt")
                .with(Probe.Fickle.class)
                .importing("org.osgi.framework")
                .header("Probe-Stage", app.staged("").toString())
                .component("<implementation class='" + Probe.Fickle.class.getName() + "'/>")
                .header("Service-Component", "c.xml,OSGI-INF/*.xml");
        install(modem).ok();
        app.set("broken");

        FLEET.dev("stop", "p");
        startAgent();

        Await.until(() ->
                assertThat(FLEET.tutti("plugin", "list").out()).containsPattern("dev.tutti.mqtt +0\\..*no modem"));
        assertThat(install(modem).exits(1).err()).contains("no modem");
        app.clear("broken");
        install(modem).ok();
        assertThat(FLEET.tutti("plugin", "list").out())
                .containsPattern("dev.tutti.mqtt +9")
                .doesNotContain("no modem");
        remove("dev.tutti.mqtt").ok();
        remove(name).ok();
    }

    @Test
    @Tag("slow")
    void afterEightFalseStartsTheAgentComesUpWithNoPluginsSoThatOneCanBeRemoved() throws IOException {
        install(probe(1).header("Probe-Start", "obeys")).ok();
        FLEET.dev("stop", "p");
        app.set("halt");

        crashLoop(8);
        startAgent();

        Await.until(() -> assertThat(FLEET.tutti("plugin", "list").out()).containsPattern(name + " .*kept ending"));
        remove(name).ok();
        FLEET.dev("stop", "p");
        startAgent();
    }

    @Test
    void mistakesAreNamedBeforeAnythingIsSent() throws IOException {
        Path text = Files.writeString(folder.resolve("text.jar"), "hello");
        Path jar = probe(1).saveAs(folder.resolve("probe.jar"));
        String faulty = "tosca_definitions_version: tosca_simple_yaml_1_3\nnode_types:\n  A: {derived_from: Absent}";

        assertThat(FLEET.tutti("plugin", "install", text, "--to", "p").exits(1).err())
                .contains("text.jar is not a jar");
        assertThat(install(probe(1).file("TOSCA-INF/more.yaml", faulty))
                        .exits(1)
                        .err())
                .contains("TOSCA-INF/more.yaml:3:21: ");
        assertThat(FLEET.tutti("plugin", "install", jar, "--to", "nobody")
                        .exits(1)
                        .err())
                .contains("there is no agent nobody");
        assertThat(remove(name).exits(1).err()).contains("p has no plugin " + name);
        assertThat(remove("dev.tutti.mqtt.x").exits(1).err()).contains("plugin list");
    }

    private void run(String... command) {
        new Command(folder, List.of(command)).result().ok();
    }
}
