package dev.tutti.tosca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Models at the edges of what the reader takes. */
class AwkwardModelsTest {
    private static final String TYPES = Models.TOSCA_2 + """
            node_types:
              A:
                properties:
                  number: {type: float, default: 1.0}
                  items: {type: list, required: false}
                  password: {type: string, required: false, validation: {$matches: [$value, "^([a-z]|-)+$"]}}
            service_template:
              inputs: {half: {default: 0.50}}
              node_templates:
            """;

    private Models models;

    @BeforeEach
    void makeFolder(@TempDir Path folder) {
        models = new Models(folder);
    }

    private static String with(String properties) {
        return TYPES + "    a: {type: A, " + properties + "}\n";
    }

    @Test
    void aNumberFromAnInputWithNoTypeIsOneWhereOneIsWanted() throws Exception {
        Node node =
                models.read(with("properties: {number: {$get_input: half}}")).node("a");

        assertThat(node.values().properties().get("number").value()).isEqualTo(new Value.Decimal(0.5));
    }

    @Test
    void aLongTextIsMatchedAndASecretThatDoesNotMatchIsNotShown() throws Exception {
        assertThat(models.read(with("properties: {password: " + "x".repeat(20_000) + "}"))
                        .nodes())
                .hasSize(1);
        assertThat(models.problems(with("properties: {password: hunter2}")))
                .singleElement()
                .asString()
                .contains("is ***")
                .doesNotContain("hunter2");
    }

    @Test
    void valuesThatGrowByTheSquareOrDoubleAtEachNodeAreRefused() throws Exception {
        String doubling = IntStream.range(1, 40)
                .mapToObj(i ->
                        "    n%d: {type: A, properties: {items: [$get_property: [n%d, items], $get_property: [n%2$d, items]]}}\n"
                                .formatted(i, i - 1))
                .collect(joining("", TYPES + "    n0: {type: A, properties: {items: [1]}}\n", ""));

        assertThat(models.problems(doubling).get(0)).contains("holds more than 1,048,576 values");
        assertThat(models.problems(with("count: 20000, properties: {items: {$get_property: [a, ALL, number]}}")))
                .singleElement()
                .asString()
                .contains("more than 2,000,000 values");
    }

    @Test
    void aZipMayNameItsEntriesFromADotButNotFromAbove() throws Exception {
        assertThat(Models.read(zipped("./service.yaml"), Inputs.NONE).nodes()).containsOnlyKeys("a");
        assertThat(models.problems(zipped("./../service.yaml"), Inputs.NONE))
                .singleElement()
                .asString()
                .contains("outside its root");
    }

    private Path zipped(String name) throws IOException {
        Path file = Files.createTempFile(models.folder(), "model", ".zip");
        try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
            zip.putNextEntry(new ZipEntry(name));
            zip.write(with("properties: {}").getBytes(UTF_8));
        }
        return file;
    }

    @Test
    void aMappedCapabilityHasTheValuesOfTheOneInItsPlace() throws Exception {
        String header = Models.SIMPLE + "topology_template:\n";
        models.write("inner.yaml", header + """
                  substitution_mappings: {node_type: tosca.nodes.WebApplication, capabilities: {app_endpoint: [proxy, app_endpoint]}}
                  node_templates:
                    proxy: {type: WebApplication, capabilities: {app_endpoint: {properties: {port: 81}}}}
                """);
        Topology topology = models.read(header + """
                  node_templates:
                    shop: {type: WebApplication, directives: [substitute], capabilities: {app_endpoint: {properties: {url_path: /own}}}}
                  outputs:
                    port: {value: {get_property: [shop, app_endpoint, port]}}
                    path: {value: {get_property: [shop, app_endpoint, url_path]}}
                """);

        assertThat(topology.outputs().values())
                .map(output -> ((Reference.Read) output.value()).slot().toString())
                .containsExactly("shop.proxy.app_endpoint.port", "shop.app_endpoint.url_path");
        assertThat(topology.parameter(new Slot(Slot.Owner.CAPABILITY, "shop", "app_endpoint", true, "ip_address"))
                        .value()
                        .references())
                .hasSize(1);
    }

    @Test
    void aMistakeInRefiningAPropertyOfTheTypeItselfIsReported() throws Exception {
        List<String> problems = models.problems("""
                tosca_definitions_version: tosca_2_0
                data_types:
                  Chain: {properties: {next: {type: Link, required: false}}}
                  Link: {derived_from: Chain, properties: {next: {required: false, defau: {}}}}
                service_template:
                  node_templates: {}
                """);

        assertThat(problems).anyMatch(problem -> problem.contains("defau"));
    }
}
