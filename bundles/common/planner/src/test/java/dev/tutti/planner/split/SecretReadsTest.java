package dev.tutti.planner.split;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.planner.unit.Blueprint;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SecretReadsTest {
    private static final String MODEL = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            node_types:
              Part:
                derived_from: tosca.nodes.Root
                properties: {value: {type: string, default: plain}}
                interfaces:
                  Standard:
                    create: {implementation: part.sh, inputs: {IN: {type: string, value: {get_property: [SELF, value]}}}}
            topology_template:
              node_templates:
                key: {type: tutti.nodes.Secret}
                relay: {type: Part, properties: {value: {concat: [x, {get_attribute: [key, value]}]}}}
                far: {type: Compute}
                near: %s
              groups:
                a: {type: AgentGroupDefinition, members: [key, relay]}
                b: {type: AgentGroupDefinition, members: [far]}
                c: {type: AgentGroupDefinition, members: [near], properties: {agent: %s}}
              %s
            """;

    @TempDir
    Path folder;

    private Topology model(String node, String agent, String rest) throws IOException, InvalidModelException {
        return Rehearsal.read(
                folder, MODEL.formatted(node, agent, rest).replace("KEY", "{get_attribute: [key, value]}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {type: Part, properties: {value: KEY}}                            | b      | 14 | never leaves its gateway
            {type: Part, properties: {value: KEY}}                            | c@west | 14 | never leaves its gateway
            {type: Part, properties: {value: {get_property: [relay, value]}}} | b      | 12 | never leaves its gateway
            {type: Part, properties: {value: {token: [KEY, x, 0]}}}           | a      | 14 | token cannot be worked out
            {type: tutti.nodes.Process, properties: {command: [db, KEY]}}     | a      | 14 | would be on a command line
            {type: Part, interfaces: {Standard: {create: {implementation: part.sh, inputs: {IN_FILE: [KEY, {get_attribute: [far, ALL, private_address]}]}}}}} | a | 14 | would be written to a file
            {type: tutti.nodes.Secret, attributes: {value: written}}          | a      | 14 | a model cannot give near.value
            {type: tutti.nodes.Secret, properties: {name: ../up}}             | a      | 14 | cannot be a secret's name
            {type: tutti.nodes.Secret, properties: {name: KEY}}               | a      | 14 | must be a fixed value
            {type: tutti.nodes.Secret, interfaces: {Standard: {start: {implementation: {primary: part.sh}}}}} | a | 14 | a start of its own
            """)
    void aUseThatWouldExposeASecretIsRefusedWhereItIsWritten(String node, String agent, int line, String problem)
            throws IOException, InvalidModelException {
        assertThat(StrategiesTest.problems(model(node, agent, ""), Strategy.DEFAULT))
                .contains(":" + line + ":", problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            outputs: {shown: {value: KEY}}                            | an output cannot read the secret key.value
            outputs: {shown: {value: {get_property: [relay, value]}}} | relay.value, which is made of key.value
            workflows: {w: {steps: {s: {target: relay, activities: [call_operation: {operation: Standard.create, inputs: {IN: KEY}}]}}}} | a workflow cannot read
            """)
    void onlyAnOperationCanReadOne(String section, String problem) throws IOException, InvalidModelException {
        assertThat(StrategiesTest.problems(model("{type: Part}", "a", section), Strategy.DEFAULT))
                .contains(":19:", problem);
    }

    @ParameterizedTest
    @EnumSource(Strategy.class)
    void everyStrategyTakesOneThatStaysWithItsAgent(Strategy strategy) throws IOException, InvalidModelException {
        Topology model = model(
                "{type: tutti.nodes.Process, properties: {command: [db], environment: {A: {join: [[KEY, b], c]}}}}",
                "a",
                "");
        Split split = Split.of(model, Rehearsal.agents(), Rehearsal.digestsOf(model), strategy);
        Map<String, List<String>> secrets = new TreeMap<>();
        for (String agent : List.of("a", "b")) {
            Subgraph subgraph = split.subgraphs().get(agent);
            secrets.put(
                    agent,
                    List.copyOf(Blueprint.of(1, subgraph.lineage(), subgraph.topology())
                            .secrets()
                            .values()));
        }
        assertThat(secrets).isEqualTo(Map.of("a", List.of("key"), "b", List.of()));
    }
}
