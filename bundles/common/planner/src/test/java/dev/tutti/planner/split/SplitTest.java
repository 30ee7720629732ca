package dev.tutti.planner.split;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Exchange;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.ModelReader;
import dev.tutti.tosca.TemplateWriter;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SplitTest {
    private static final String TYPES = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            interface_types:
              Life: {derived_from: tosca.interfaces.Root, operations: {create: {}}}
            relationship_types:
              own.HostedOn: {derived_from: tosca.relationships.Root}
            group_types:
              own.AgentGroupDefinition: {derived_from: tosca.groups.Root}
            node_types:
              Odd: {derived_from: tosca.nodes.Root, interfaces: {Life: {type: Life, operations: {create: part.sh}}}}
              Part:
                derived_from: tosca.nodes.SoftwareComponent
                properties:
                  value: {type: string, default: DEFAULT-VALUE}
                  unread: {type: string, default: UNREAD-VALUE}
                attributes: {made: {type: string}, address: {type: string}, never: {type: string}}
                capabilities: {endpoint: tosca.capabilities.Endpoint}
                interfaces:
                  Standard:
                    create: {implementation: part.sh, outputs: {made: [SELF, made]}}
                    configure: {implementation: part.sh, inputs: {VALUE: {type: string, value: {get_property: [SELF, value]}}}}
                    start: {implementation: part.sh, outputs: {address: [SELF, address]}}
              Service:
                derived_from: tosca.nodes.Root
                properties: {url: {type: string}}
            topology_template:
            """;

    @TempDir
    Path folder;

    private Topology read(byte[] text) throws IOException, InvalidModelException {
        Path file = Files.write(folder.resolve("model.yaml"), text);
        try (Model model = new ModelReader(List.of(TuttiTypes.PROFILE), List.of()).read(file, Inputs.NONE)) {
            return model.topology();
        }
    }

    private Split split(String fallback, String nodes, String groups) throws IOException, InvalidModelException {
        String text = TYPES + "  node_templates:\n" + nodes.indent(4) + "  groups:\n" + groups.indent(4);
        return Split.of(
                read(text.getBytes(UTF_8)),
                new Placement.Agents(fallback, name -> name),
                Map.of("part.sh", "0123456789"));
    }

    private static String group(String agent, Object members) {
        return agent + ": {type: AgentGroupDefinition, members: [" + members + "]}\n";
    }

    @Test
    void innerNodesGoToTheOuterNodesAgentUnlessTheirOwnGroupsSayOtherwise() throws Exception {
        Files.writeString(folder.resolve("inner.yaml"), TYPES + """
                  substitution_mappings: {node_type: Service}
                  node_templates:
                    near: {type: Part}
                    box: {type: Compute}
                    far: {type: Part, requirements: [host: box]}
                  groups: {b: {type: AgentGroupDefinition, members: [box]}}
                """);
        String outer = "s: {type: Service, directives: [substitute], properties: {url: u}}";
        assertThat(split(null, outer, group("a", "s")).placement().agents())
                .isEqualTo(Map.of("s", "a", "s.near", "a", "s.box", "b", "s.far", "b"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {Life: {type: Life, create: part.sh}}                                   | Life.create of 'b.dependency' would never run
            {Configure: {add_source: part.sh}, Twin: {type: Configure, add_source: part.sh}} | so keep one
            """)
    void anOperationOfARelationshipThatWouldNeverRunIsRefused(String interfaces, String message) {
        String nodes =
                "a: {type: Part}\nb: {type: Part, requirements: [dependency: {node: a, relationship: {interfaces: "
                        + interfaces + "}}]}";
        assertThatThrownBy(() -> split("x", nodes, "")).hasMessageContaining(message);
    }

    @Test
    void aCycleOfRequirementsIsShownAsItsPath() {
        String nodes = """
                a: {type: Part, requirements: [dependency: b]}
                b: {type: Part, requirements: [dependency: c]}
                c: {type: Part, requirements: [dependency: a]}
                """;
        assertThatThrownBy(() -> split("x", nodes, "")).hasMessageContaining("a -> b -> c -> a");
    }

    @Test
    void aNodeInNoGroupFollowsItsHostOrElseTakesTheFallback() throws Exception {
        Split split = split("spare", """
                guest: {type: Part, requirements: [host: machine]}
                machine: {type: tosca.nodes.Compute}
                loose: {type: Part}
                """, group("a", "machine"));

        assertThat(split.placement().agents()).isEqualTo(Map.of("machine", "a", "guest", "a", "loose", "spare"));
    }

    @Test
    void aModelsOwnHostedOnAndGroupTypesMeanWhatTheirNamesSay() throws Exception {
        Split split = split("spare", """
                guest: {type: Part, requirements: [dependency: {node: machine, relationship: own.HostedOn}]}
                machine: {type: Part}
                """, "a: {type: own.AgentGroupDefinition, members: [machine]}");

        assertThat(split.placement().agents()).isEqualTo(Map.of("machine", "a", "guest", "a"));
    }

    @Test
    void anOutsideServiceIsReadAndNotWaitedFor() throws Exception {
        Split split = split(null, """
                cloud: {type: Service, properties: {url: "https://example.org"}}
                app: {type: Part, properties: {value: {get_property: [cloud, url]}}, requirements: [dependency: cloud]}
                """, group("a", "app"));

        Blueprint blueprint = Blueprint.of(
                1,
                Lineage.of("1", Map.of()),
                read(TemplateWriter.write(split.subgraphs().get("a").topology())));

        assertThat(blueprint.units().values()).singleElement().satisfies(app -> {
            assertThat(app.awaits()).isEmpty();
            assertThat(app.lane().get(1).operation().inputs())
                    .containsEntry("VALUE", new Value.Text("https://example.org"));
        });
    }

    @Test
    void aProxyHasOnlyWhatIsReadAndAnAttributeGoesOnlyToItsReader() throws Exception {
        Split split = split(null, """
                db: {type: Part, properties: {value: {concat: ["at ", {get_attribute: [SELF, made]}]}}}
                reader: {type: Service, properties: {url: {get_property: [db, value]}}, interfaces: {Standard: {start: {implementation: part.sh, inputs: {URL: {get_property: [SELF, url]}}}}}}
                waiter: {type: Service, properties: {url: none}, requirements: [dependency: db]}
                """, group("a", "db") + group("b", "reader") + group("c", "waiter"));

        assertThat(split.subgraphs().get("b").foreignValues())
                .map(Slot::toString)
                .containsExactly("db.value", "db.made");
        assertThat(split.subgraphs().get("c").foreignValues()).isEmpty();
        assertThat(new String(TemplateWriter.write(split.subgraphs().get("b").topology()), UTF_8))
                .doesNotContain("unread", "-VALUE", "Part");
        Map<String, Exchange> fromA = split.subgraphs().get("a").terms().exchanges();
        assertThat(fromA.get("b").releases().keySet()).map(Slot::toString).containsExactly("db.made");
        assertThat(fromA.get("c").releases()).isEmpty();
        assertThat(fromA.get("c").announces()).containsExactly("db");
    }

    @Test
    void nodesThatReadEachOthersAttributesInTurnAreNoCycle() throws Exception {
        Split split = split(null, """
                one: {type: Part, properties: {value: {get_attribute: [two, made]}}}
                two: {type: Part, properties: {value: {get_attribute: [one, made]}}}
                """, group("a", "one") + group("b", "two"));

        assertThat(split.subgraphs().get("a").terms().entangled()).containsExactly("one");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            one: {type: Part}; two: {type: Part}; three: {type: Part}                                      | 'three' has operations, but no agent
            one: {type: tosca.nodes.Compute}; two: {type: Part, requirements: [host: one]}                 | 'two' on b cannot be hosted on 'one' on a
            one: {type: Part, requirements: [dependency: two]}; two: {type: Part, requirements: [dependency: one]} | cycle: one -> two -> one
            one: {type: Part, properties: {value: {get_attribute: [two, address]}}}; two: {type: Part, properties: {value: {get_attribute: [one, address]}}} | wait for each other for ever
            one: {type: Part}; two: {type: Part, properties: {value: {get_attribute: [one, never]}}}       | nothing sets the attribute one.never
            one: {type: Part}; two: {type: Part, properties: {value: {get_attribute: [one, state]}}}       | a node's state is not supported yet
            one: {type: Part}; two: {type: Compute, capabilities: {scalable: {properties: {min_instances: 2}}}} | min_instances above 1 is not supported yet
            one: {type: Part}; two: {type: Odd}                                                            | the interface 'Life' of 'two' would never run
            one: {type: Part}; two: {type: Part, properties: {value: {get_attribute: [SELF, address]}}}    | two.address, which is set only later
            """)
    void whatCouldNeverRunIsAProblemWithItsPlace(String nodes, String problem) {
        assertThatThrownBy(() -> split(null, nodes.replace("; ", "\n"), group("a", "one") + group("b", "two")))
                .isInstanceOf(InvalidModelException.class)
                .hasMessageContaining(problem)
                .hasMessageMatching("(?s).*model.yaml:\\d+:\\d+: .*");
    }

    @Test
    void aNodeCannotBelongToTwoAgents() {
        assertThatThrownBy(() -> split(null, "one: {type: Part}", group("a", "one") + group("b", "one")))
                .hasMessageContaining("'one' already belongs to a");
    }

    /** Whatever the split, each agent works out from its subgraph's text the very units that the whole model has. */
    @Test
    void subgraphsAgreeWithTheWholeModel() throws Exception {
        for (int seed = 0; seed < 40; seed++) {
            var random = new Random(seed);
            var nodes = new StringBuilder();
            Map<String, StringJoiner> members = new TreeMap<>();
            for (int node = 0; node < 8; node++) {
                String read = node == 0
                        ? "fixed"
                        : "{%s: [n%d, %s]}"
                                .formatted(
                                        random.nextBoolean()
                                                ? new Object[] {"get_property", random.nextInt(node), "value"}
                                                : new Object[] {"get_attribute", random.nextInt(node), "address"});
                String link =
                        "{type: tosca.relationships.ConnectsTo, interfaces: {Configure: {pre_configure_target: part.sh, add_source: {implementation: part.sh, inputs: {FROM: {get_attribute: [SOURCE, address]}}}, add_target: part.sh}}}";
                List<String> needs = random.ints(node == 0 ? 0 : random.nextInt(3), 0, Math.max(1, node))
                        .mapToObj(target -> "dependency: "
                                + (random.nextBoolean()
                                        ? "n" + target
                                        : "{node: n" + target + ", relationship: " + link + "}"))
                        .toList();
                nodes.append(
                        "n%d: {type: Part, properties: {value: %s}, requirements: %s}\n".formatted(node, read, needs));
                members.computeIfAbsent("agent" + random.nextInt(3), any -> new StringJoiner(", "))
                        .add("n" + node);
            }
            Split split = split(
                    null,
                    nodes.toString(),
                    members.entrySet().stream()
                            .map(each -> group(each.getKey(), each.getValue()))
                            .collect(joining()));

            Map<String, List<Object>> fromParts = new HashMap<>();
            for (String agent : members.keySet()) {
                Topology subgraph =
                        read(TemplateWriter.write(split.subgraphs().get(agent).topology()));
                Blueprint.of(1, split.lineage(), subgraph)
                        .units()
                        .forEach((id, unit) -> fromParts.put(id, essence(unit)));
            }

            Map<String, List<Object>> fromWhole = new HashMap<>();
            split.units().byId().forEach((id, unit) -> fromWhole.put(id, essence(unit)));
            assertThat(fromParts).as("seed %d", seed).isEqualTo(fromWhole);
        }
    }

    private static List<Object> essence(Unit unit) {
        return List.of(
                unit.awaits(),
                unit.steps().stream().map(Step::fingerprint).toList(),
                unit.reads().stream().map(Attribute::signal).toList());
    }

    @Test
    void aLongChainOfNodesAndReferencesNeedsNoDeepStack() throws Exception {
        int length = 5000;
        String nodes = IntStream.range(0, length)
                .mapToObj(node -> node == length - 1
                        ? "n" + node + ": {type: Part}"
                        : "n%d: {type: Part, properties: {value: {get_property: [n%2$d, value]}}, requirements: [dependency: n%2$d]}"
                                .formatted(node, node + 1))
                .collect(joining("\n"));

        Split split = split("b", nodes, group("a", "n0"));

        assertThat(new String(TemplateWriter.write(split.subgraphs().get("a").topology()), UTF_8))
                .contains("DEFAULT-VALUE")
                .doesNotContain("n2");
    }
}
