package dev.tutti.planner.split;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.reconcile.Job;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a model says about an operation, as its agent comes to see it. */
class OperationsTest {
    private static final String MODEL = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            artifact_types:
              Script: {derived_from: Bash, properties: {MODE: {type: string, default: fast}, OWN: {type: string}}}
            node_types:
              Database: {attributes: {address: {type: map, default: {scheme: pg}}}}
            topology_template:
              node_templates:
                db:
                  type: Database
                  interfaces:
                    Standard:
                      create: {implementation: {primary: db.sh, operation_host: HOST}, outputs: {PORT: [SELF, address, port]}}
                app:
                  type: Root
                  artifacts: {conf: {file: files/app.conf, deploy_path: /etc/app/}, data: data.bin}
                  requirements:
                    - dependency:
                        node: db
                        relationship:
                          type: DependsOn
                          interfaces: {Configure: {add_target: {implementation: {primary: link.sh, operation_host: %s}}}}
                  interfaces:
                    Standard:
                      create:
                        implementation: {primary: {type: Script, file: app.sh, properties: {OWN: artifact}}}
                        inputs:
                          OWN: operation
                          CONF: {get_artifact: [SELF, conf]}
                          DATA: {get_artifact: [SELF, data, /var/seed.bin, false]}
                          ADDRESS: {get_attribute: [db, address]}
              groups:
                a: {type: AgentGroupDefinition, members: [app]}
                b: {type: AgentGroupDefinition, members: [db]}
            """;

    @TempDir
    Path folder;

    @Test
    void anOperationGetsItsArtifactsPropertiesAndPlacesAndAnAttributeMadeOfParts() throws Exception {
        Topology subgraph =
                read(TemplateWriter.write(split("SOURCE").subgraphs().get("a").topology()));
        Blueprint blueprint = Blueprint.of(1, Lineage.of("", Map.of()), subgraph);
        Unit app = blueprint.units().values().stream()
                .filter(unit -> unit.name().equals("app"))
                .findFirst()
                .orElseThrow();
        Step create = app.lane().get(0);
        String port = create.reads().values().iterator().next().name();

        assertThat(create.files()).containsKeys("app.conf", "etc/app/app.conf", "var/seed.bin");
        assertThat(new Value.Entries(new Job(blueprint, app, create, Map.of(port, "\"5432\""), Map.of(), false, null)
                        .inputs(place -> "/work/" + place, Map.of())))
                .isEqualTo(Value.fromJson("""
                        {"MODE": "fast", "OWN": "operation", "CONF": "/work/etc/app/app.conf", "DATA": "/work/var/seed.bin",
                         "ADDRESS": {"scheme": "pg", "port": "5432"}}
                        """));
    }

    @Test
    void anOperationIsNotRunOnAnotherAgentThanItsHostsInSilence() {
        assertThatThrownBy(() -> split("TARGET")).hasMessageContaining("its TARGET is not on that agent");
    }

    private Split split(String host) throws IOException, InvalidModelException {
        return Split.of(
                read(MODEL.formatted(host).getBytes(UTF_8)),
                new Placement.Agents(null, name -> name),
                Stream.of("db.sh", "app.sh", "link.sh", "data.bin", "files/app.conf")
                        .collect(Collectors.toMap(file -> file, file -> file)));
    }

    private Topology read(byte[] text) throws IOException, InvalidModelException {
        var reader = new ModelReader(List.of(TuttiTypes.PROFILE), List.of());
        try (Model model = reader.read(Files.write(folder.resolve("operations.yaml"), text), Inputs.NONE)) {
            assertThat(model.obstacles()).isEmpty();
            return model.topology();
        }
    }
}
