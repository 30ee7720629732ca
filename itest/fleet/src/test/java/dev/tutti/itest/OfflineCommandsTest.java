package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that need no fleet. */
class OfflineCommandsTest extends OfflineTest {
    private static String templateIn(Path csar) throws IOException {
        var text = new StringBuilder();
        try (var zip = new ZipInputStream(Files.newInputStream(csar))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                text.append(entry.getName()).append('\n').append(new String(zip.readAllBytes(), UTF_8));
            }
        }
        return text.toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "demo",
                "dev",
                "dev up",
                "broker run",
                "validate",
                "graph",
                "schema",
                "package",
                "split",
                "plan",
                "deploy",
                "wait",
                "status",
                "outputs",
                "logs",
                "history",
                "retry",
                "rollback",
                "undeploy",
                "agents"
            })
    void everyCommandHasHelpWithAnExample(String command) {
        assertThat(tutti((Object[]) (command + " --help").split(" ", -1)).ok().out())
                .contains("Usage: tutti " + command, "Example:\n  tutti " + command);
    }

    @Test
    void wrongUsageExitsWith2AndNoErrorShowsAStackTrace() {
        assertThat(tutti("--version").ok().out()).matches("tutti \\d+\\.\\d+.*\n");
        assertThat(tutti().exits(2).err()).contains("Usage: tutti");
        assertThat(tutti("depoly").exits(2).err()).contains("deploy");
        assertThat(tutti("deploy", "model.yaml").exits(2).err()).contains("--name");
        assertThat(tutti("wait", "app", "--timeout", "soon").exits(2).err()).contains("not a number of seconds");
        assertThat(tutti("status").exits(1).err())
                .contains("there is no fleet", "tutti dev up")
                .hasLineCount(1);
        assertThat(tutti("validate", "nowhere.yaml").exits(1).err())
                .contains("nowhere.yaml")
                .hasLineCount(1);
    }

    @Test
    void validateGivesThePlaceOfEachProblem() throws IOException {
        Path model = Files.writeString(folder.resolve("wrong.yaml"), """
                tosca_definitions_version: tosca_simple_yaml_1_3
                topology_template:
                  node_templates:
                    one: {type: Nonsense}
                    two: {type: tosca.nodes.Root, requirements: [dependency: nobody]}
                """);

        Command.Result result = tutti("validate", model, "--json").exits(1);

        assertThat(result.err().lines().filter(line -> !line.startsWith(" ")))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith(model + ":4:").contains("Nonsense"),
                        second -> assertThat(second).startsWith(model + ":5:").contains("nobody"));
        assertThat(result.json().get("problems").items()).hasSize(2);
    }

    @Test
    void tosca2GetsTuttisTypesFromItsProfile() throws IOException {
        Files.writeString(folder.resolve("run.sh"), "true\n");
        Path model = Files.writeString(folder.resolve("two.yaml"), """
                tosca_definitions_version: tosca_2_0
                imports: [{profile: "dev.tutti:1.0"}]
                service_template:
                  inputs: {name: {type: string}}
                  node_templates:
                    job:
                      type: tutti.nodes.Process
                      properties: {command: [echo, {$get_input: name}]}
                  groups:
                    edge: {type: AgentGroupDefinition, members: [job]}
                """);

        assertThat(tutti("validate", model).ok().out()).contains("1 node");
        assertThat(tutti("split", model, "--out", folder).ok().out()).contains("edge.csar");
    }

    @Test
    void splitGivesEachGroupAValidTemplateOfItsOwnAndAlwaysTheSameBytes() throws IOException {
        Path example = Command.CHECKOUT.resolve("examples/temperature");

        tutti("split", example, "--out", folder.resolve("first")).ok();
        tutti("split", example, "--out", folder.resolve("second")).ok();

        for (String group : List.of("TemperaturAgent", "DataProcessingAgent", "DatabaseAgent")) {
            Path csar = folder.resolve("first/" + group + ".csar");
            assertThat(csar).hasSameBinaryContentAs(folder.resolve("second/" + group + ".csar"));
            tutti("validate", csar).ok();
        }
        assertThat(templateIn(folder.resolve("first/TemperaturAgent.csar")))
                .contains("Sensor.java")
                .doesNotContain("Database.java");
    }

    @Test
    void splitComparesTheStrategiesAndKeepsAValueFromAnOrganisationThatIsNotShownIt() throws IOException {
        var app = new App(null, folder)
                .node("db", "a", "properties: {image: UNSHOWN, setting: SHARED}")
                .node(
                        "api",
                        "b@acme",
                        "requirements: [peer: db]",
                        "properties: {setting: {get_property: [db, setting]}}");
        Path out = folder.resolve("out");

        assertThat(tutti("split", app.save(), "--out", out).exits(1).err())
                .containsPattern("service.yaml:\\d+:\\d+: b@acme may not read db.setting")
                .contains("targets: [db], properties: {values: [setting], to: [acme]}");
        assertThat(out).doesNotExist();
        tutti("split", app.save(), "--out", out, "--as", "acme", "--strategy", "separated-network")
                .ok();
        assertThat(templateIn(out.resolve("b@acme.csar")))
                .doesNotContain("SHARED", "UNSHOWN")
                .doesNotContainPattern("\\bdb\\b");
        tutti("validate", out.resolve("b@acme.csar")).ok();

        app.with(
                "policies: [show: {type: tutti.policies.Visibility, targets: [db], properties: {values: [setting], to: [acme]}}]");
        assertThat(tutti("split", app.save(), "--compare").ok().out())
                .containsPattern("reduced-proxy +b@acme +\\d{3,} +1 +1\n")
                .containsPattern("separated-network +b@acme +\\d{3,} +1 +2\n")
                .contains("full refuses", "proxy-replacement refuses", "separated refuses", "db.image")
                .doesNotContain("UNSHOWN");
        tutti("split", app.save(), "--out", out).ok();
        Tree reduced = tutti("split", app.save(), "--compare", "--json")
                .ok()
                .json()
                .items()
                .get(2)
                .get("agents");
        assertThat(reduced.column("agent", "bytes"))
                .containsEntry("b@acme", "" + Files.size(out.resolve("b@acme.csar")));
        assertThat(templateIn(out.resolve("b@acme.csar"))).contains("SHARED").doesNotContain("UNSHOWN");
        assertThat(tutti("split", app.save(), "--out", out, "--strategy", "half")
                        .exits(2)
                        .err())
                .contains("separated-network");
    }
}
