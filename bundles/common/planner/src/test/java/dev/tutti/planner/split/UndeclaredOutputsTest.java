package dev.tutti.planner.split;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.ModelReader;
import dev.tutti.tosca.TemplateWriter;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The nodes db and app are on two agents, and each is seen as its agent reads it. */
class UndeclaredOutputsTest {
    private static final String MODEL = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            node_types:
              Part:
                derived_from: tosca.nodes.Root
                properties: {port: {type: integer, default: 80}}
                attributes: {id: {type: string}, name: {type: string, default: unnamed}}
            topology_template:
              node_templates:
                db: {type: Part, interfaces: {Standard: {operations: {%s}}}}
                app: {type: Part, requirements: [dependency: db], interfaces: {Standard: {operations: {%s}}}}
              groups:
                db: {type: AgentGroupDefinition, members: [db]}
                app: {type: AgentGroupDefinition, members: [app]}
            """;

    @TempDir
    Path folder;

    @Test
    void aReaderOnAnotherAgentWaitsForWhatAPlaybookMaySet() throws Exception {
        Split split = split(
                "create: play.yaml",
                reading("db, id") + ", " + reading("db, port").replace("create", "start"));

        assertThat(unit(split, "db").lane().get(0).outputs()).containsOnlyKeys("id", "name", "port");
        assertThat(unit(split, "app").reads())
                .extracting(read -> read.slot().name())
                .containsExactly("id", "port");
    }

    @Test
    void aScriptSetsOnlyWhatIsMapped() {
        assertThatThrownBy(() -> split("create: script.sh", reading("db, id")))
                .hasMessageContaining("nothing sets the attribute db.id");
    }

    @Test
    void anOutputThatIsMappedElsewhereLeavesItsNamesakeAlone() throws Exception {
        Split split = split("create: {implementation: play.yaml, outputs: {name: [SELF, id]}}", reading("db, name"));

        assertThat(unit(split, "app").lane().get(0).operation().inputs())
                .containsEntry("in", new Value.Text("unnamed"));
    }

    @Test
    void aLaterPlaybookMayChangeAMappedAttributeWithoutHoldingItsReadersUp() throws Exception {
        Unit db = unit(
                split("create: {implementation: script.sh, outputs: {id: [SELF, id]}}, start: play.yaml", ""), "db");

        assertThat(db.sets()).containsEntry(db.lane().get(1).outputs().get("id"), 1);
    }

    @Test
    void aNodeThatMustBeUpFirstReadsTheDefault() throws Exception {
        Step create = unit(split(reading("app, name"), "create: play.yaml"), "db")
                .lane()
                .get(0);

        assertThat(create.reads()).isEmpty();
        assertThat(create.operation().inputs()).containsEntry("in", new Value.Text("unnamed"));
        assertThatThrownBy(() -> split(reading("app, id"), "create: play.yaml")).hasMessageContaining("in a cycle");
    }

    private static String reading(String attribute) {
        return "create: {implementation: script.sh, inputs: {in: {get_attribute: [" + attribute + "]}}}";
    }

    private Split split(String db, String app) throws IOException, InvalidModelException {
        return Split.of(
                read(MODEL.formatted(db, app).getBytes(UTF_8)),
                new Placement.Agents(null, name -> name),
                Map.of("play.yaml", "1", "script.sh", "2"));
    }

    private Unit unit(Split split, String name) throws IOException, InvalidModelException {
        Topology subgraph =
                read(TemplateWriter.write(split.subgraphs().get(name).topology()));
        return Blueprint.of(1, Lineage.of("", Map.of()), subgraph).units().values().stream()
                .filter(unit -> unit.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private Topology read(byte[] text) throws IOException, InvalidModelException {
        Path file = Files.write(folder.resolve("model.yaml"), text);
        try (Model model = new ModelReader(List.of(TuttiTypes.PROFILE), List.of()).read(file, Inputs.NONE)) {
            return model.topology();
        }
    }
}
