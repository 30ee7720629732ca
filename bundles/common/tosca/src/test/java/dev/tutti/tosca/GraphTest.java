package dev.tutti.tosca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests of how nodes are made and linked. */
abstract class GraphTest {
    static final String TYPES = """
            data_types:
              Size: {derived_from: scalar, data_type: integer, units: {B: 1, MB: 1000000, GB: 1000000000}}
            capability_types:
              Service:
                properties:
                  slots: {type: integer, required: false}
                  memory: {type: Size, required: false}
                attributes: {url: {type: string}}
            relationship_types:
              Uses: {properties: {weight: {type: integer, default: 1}}}
            interface_types:
              Care: {operations: {backup: {}}}
            group_types: {Team: {attributes: {size: {type: integer}}}}
            policy_types: {Rule: {}}
            node_types:
              Server:
                properties:
                  zone: {type: string, default: east}
                  port: {type: integer, required: false}
                attributes: {address: {type: string}}
                capabilities: {service: Service}
                requirements: [uses: {capability: Service, relationship: Uses}]
                interfaces: {Care: {type: Care}}
              Client:
                properties:
                  zone: {type: string, default: east}
                  note: {type: list, required: false}
                requirements: [uses: {capability: Service, relationship: Uses}, loose: Service]
              Pair:
                derived_from: Client
                requirements: [uses: {count_range: [2, 2], node_filter: {$equal: [$get_property: [SELF, TARGET, zone], east]}}]
              Cluster: {derived_from: Server}
            """;

    Models models;

    @BeforeEach
    void makeAFolder(@TempDir Path folder) throws Exception {
        models = new Models(folder);
        models.write("types.yaml", Models.TOSCA_2 + TYPES);
    }

    /** A TOSCA 2.0 file with these node templates, and more sections of the service template. */
    static String service(String nodes, String... sections) {
        return Models.TOSCA_2 + "imports: [types.yaml]\nservice_template:\n  node_templates:\n" + nodes.indent(4)
                + String.join("\n", sections).indent(2);
    }

    /** Reads a model that can run, and that is the same after it is written and read again. */
    Topology runnable(String text) throws Exception {
        assertThat(obstacles(text)).isEmpty();
        Topology topology = models.read(text);
        Topology again = Models.read(
                models.write("out/written.txt", new String(TemplateWriter.write(topology), UTF_8)), Inputs.NONE);
        assertThat(again.nodes().keySet()).isEqualTo(topology.nodes().keySet());
        assertThat(edges(again)).containsExactlyInAnyOrderElementsOf(edges(topology));
        return topology;
    }

    List<String> obstacles(String text) throws Exception {
        try (Model model = Models.READER.read(models.write("model.yaml", text), Inputs.NONE)) {
            return model.obstacles().stream().map(Problem::message).toList();
        }
    }

    static Inputs input(String name, Object value) {
        return new Inputs(Map.of(name, value.toString()), null, Map.of(), true);
    }

    static List<String> edges(Topology topology) {
        return topology.relationships().values().stream()
                .map(each -> each.source() + ">" + each.target())
                .toList();
    }

    static String property(Topology topology, String node, String name) {
        return value(
                topology, topology.node(node).values().properties().get(name).value());
    }

    /** As text, with each value that it reads put in. */
    static String value(Topology topology, Expression expression) {
        Expression value = expression;
        for (int depth = 0; depth < 10; depth++) {
            value = value.reduce(each -> each instanceof Reference.Read read
                    ? topology.parameter(read.slot()).value()
                    : each);
        }
        return ((Value) value).text();
    }

    static List<String> reads(Expression expression) {
        return expression.references().stream()
                .map(each -> ((Reference.Read) each).slot().toString())
                .toList();
    }
}
