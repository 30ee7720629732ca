package dev.tutti.tosca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Topology;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateWriterTest {
    @TempDir
    Path folder;

    @Test
    void operationsThatNodesShareAreWrittenOnce() throws Exception {
        String nodes = IntStream.range(0, 50)
                .mapToObj(node -> "    n" + node + ": {type: Part}\n")
                .collect(joining());
        Path file = Files.writeString(folder.resolve("many.yaml"), """
                tosca_definitions_version: tosca_simple_yaml_1_3
                node_types:
                  Part:
                    derived_from: tosca.nodes.Root
                    interfaces:
                      Standard:
                        create: {implementation: make.sh, inputs: {NAME: {type: string, value: {get_attribute: [SELF, tosca_name]}}}}
                topology_template:
                  node_templates:
                """ + nodes);

        try (Model model = new ModelReader(List.of(), List.of()).read(file, Inputs.NONE)) {
            assertThat(new String(TemplateWriter.write(model.topology()), UTF_8))
                    .containsOnlyOnce("make.sh");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {$get_attribute: [SELF, x]}               | {$get_attribute: [a, x]}
        {$concat: [u, {$get_attribute: [a, x]}]}  | {$concat: [v, {$get_attribute: [b, x]}]}
        {k: [{$get_attribute: [b, x]}]}           | {k: [{$get_attribute: [b, x]}]}
        {k: 1, l: 2}                              | {l: 2, k: 1}
        [1]                                       | [1, 2]
        """)
    void operationsThatDifferInOneDetailAreWrittenApart(String first, String second) throws Exception {
        Topology topology = new Models(folder).read(Models.TOSCA_2 + """
        interface_types: {Life: {operations: {make: {}}}}
        node_types: {Part: {attributes: {x: {type: string}}, interfaces: {Life: {type: Life}}}}
        service_template:
          node_templates:
            a: {type: Part, interfaces: {Life: {operations: {make: {implementation: make.sh, inputs: {I: %s}}}}}}
            b: {type: Part, interfaces: {Life: {operations: {make: {implementation: make.sh, inputs: {I: %s}}}}}}
        """.formatted(first, second));

        assertThat(written(topology).lines())
                .filteredOn(line -> line.contains("make.sh"))
                .hasSize(2);
    }

    @Test
    void anyTopologyComesBackAsItWasWritten() throws Exception {
        for (int seed = 0; seed < 200; seed++) {
            Topology topology = new RandomTopology(seed).build();
            assertThat(Models.canonical(new Models(folder).read(written(topology))))
                    .as("seed %d", seed)
                    .isEqualTo(Models.canonical(topology));
        }
    }

    @Test
    void aSimpleProfileModelComesBackAndThenGivesTheSameBytes() throws Exception {
        Topology shop = new Models(folder).read(Models.shop());
        Topology again = new Models(folder).read(written(shop));
        assertThat(Models.canonical(again)).isEqualTo(Models.canonical(shop));
        assertThat(written(again)).isEqualTo(written(shop)).doesNotContain("imports", "description", "never-used");
    }

    @Test
    void whatTheReaderWouldAssumeIsLeftOut() throws Exception {
        Topology topology = new Models(folder)
                .read(
                        Models.SIMPLE
                                + "topology_template: {node_templates: {a: {type: Root}, b: {type: Root, requirements: [dependency: a]}}}");
        assertThat(written(topology)).endsWith("""
                service_template:
                  node_templates:
                    a:
                      type: tosca.nodes.Root
                    b:
                      type: tosca.nodes.Root
                      requirements:
                      - dependency: a
                """);
    }

    private static String written(Topology topology) {
        return new String(TemplateWriter.write(topology), UTF_8);
    }
}
