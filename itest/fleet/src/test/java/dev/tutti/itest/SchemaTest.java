package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** What {@code tutti schema} prints, in the hands of a validator that is not ours. */
class SchemaTest {
    private static Schema schema;

    @BeforeAll
    static void printIt(@TempDir Path home) {
        schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                .getSchema(Command.tutti(home, "schema").result().ok().out());
    }

    private static List<String> objections(String yaml) {
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                .setAllowNonScalarKeys(true)
                .build();
        Object tree = new Load(settings).loadFromString(yaml);
        return schema.validate(new ObjectMapper().<JsonNode>valueToTree(tree)).stream()
                .map(Object::toString)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"container", "hello", "playbook", "plugin", "temperature"})
    void theExamplesPass(String name) throws IOException {
        assertThat(objections(Files.readString(OfflineTest.EXAMPLES.resolve(name + "/service.yaml"))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tosca_3_0             | description: x                                                          | tosca_definitions_version
            tosca_2_0             | topology_template: {}                                                   | topology_template
            tosca_simple_yaml_1_3 | service_template: {}                                                    | service_template
            tosca_2_0             | node_types: {A: {derives_from: B}}                                      | derives_from
            tosca_2_0             | node_types: {A: {properties: {p: {type: string, constraints: []}}}}     | constraints
            tosca_2_0             | node_types: {A: {properties: {p: {type: string, required: maybe}}}}     | required
            tosca_2_0             | service_template: {node_templates: [a]}                                 | node_templates
            tosca_2_0             | service_template: {node_templates: {a: {requirements: {host: b}}}}      | requirements
            tosca_2_0             | service_template: {node_templates: {a: {requirements: [h: {nod: b}]}}}  | nod
            tosca_simple_yaml_1_0 | node_types: {A: {interfaces: {Standard: {create: {implementaton: x}}}}} | implementaton
            tosca_simple_yaml_1_3 | topology_template: {policies: [p: {target: [a]}]}                       | target
            """)
    void aMistakeIsPointedAt(String version, String rest, String culprit) {
        assertThat(objections("tosca_definitions_version: " + version + "\n" + rest))
                .anyMatch(objection -> objection.contains(culprit));
    }

    @Test
    void itObjectsToNoPublicCaseThatIsValid() throws IOException {
        Path cases = Command.CHECKOUT.resolve("../shared/conformance/cases.tsv");
        assumeTrue(Files.exists(cases), "the public cases are not beside the checkout");
        List<Path> valid = Files.readAllLines(cases).stream()
                .map(line -> List.of(line.split("\t", -1)))
                .filter(fields -> fields.contains("valid"))
                .map(fields -> cases.resolveSibling(fields.get(0)))
                .filter(file -> file.toString().endsWith(".yaml"))
                // Its node_filter is indented as a node template, and an editor should say so.
                .filter(file -> !file.endsWith("node-template-filter.yaml"))
                .toList();

        assertThat(valid)
                .isNotEmpty()
                .allSatisfy(
                        file -> assertThat(objections(Files.readString(file))).isEmpty());
    }
}
