package dev.tutti.planner.split;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A seed's model for three organisations. Each value holds a marker, {@code <node.name>}, that says whose it is. */
final class RandomModel {
    static final List<String> AGENTS = List.of("a", "b", "c@east", "d@west");
    static final int NODES = 6;

    private static final String TYPES = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            relationship_types:
              Link:
                derived_from: tosca.relationships.ConnectsTo
                properties: {note: {type: string}}
            node_types:
              Part:
                derived_from: tosca.nodes.Root
                properties: {value: {type: string}, table: {type: map}, given: {type: string}}
                attributes: {made: {type: string}}
                capabilities: {endpoint: tosca.capabilities.Endpoint}
                requirements: [peer: {capability: tosca.capabilities.Endpoint, relationship: Link, occurrences: [0, UNBOUNDED]}]
                interfaces:
                  Standard:
                    create: {implementation: part.sh, outputs: {made: [SELF, made]}, inputs: {IN: {type: string, value: {get_property: [SELF, value]}}}}
                    start: {implementation: part.sh, inputs: {IN: {type: map, value: {get_property: [SELF, table]}}}}
                    stop: part.sh
                    delete: part.sh
            """;

    private final Random random;
    private final boolean reads;
    private final List<String> agents = new ArrayList<>();
    private final StringBuilder types = new StringBuilder(TYPES);
    private final StringBuilder inputs = new StringBuilder();
    private final StringBuilder nodes = new StringBuilder();
    private final String output;

    /** In every third, nodes wait for each other and read nothing. */
    RandomModel(int seed) {
        random = new Random(seed * 7919L);
        reads = seed % 3 != 0;
        IntStream.range(0, NODES).forEach(this::add);
        output = read(NODES);
    }

    String agentOf(int node) {
        return agents.get(node);
    }

    static String organisationOf(String agent) {
        return agent.contains("@") ? agent.substring(agent.indexOf('@') + 1) : "home";
    }

    private void add(int node) {
        agents.add(AGENTS.get(random.nextInt(AGENTS.size())));
        types.append("""
                  Kind#:
                    derived_from: Part
                    description: <part#.description>
                    properties: {preset: {type: string, default: <part#.preset>}}
                """.replace("#", "" + node));
        inputs.append("    input#: {type: string, default: <part#.given>}\n".replace("#", "" + node));
        List<String> needs = random.ints(node == 0 ? 0 : random.nextInt(3), 0, Math.max(1, node))
                .mapToObj(this::need)
                .toList();
        nodes.append("""
                    part#:
                      type: Kind#
                      properties:
                        value: {concat: [<part#.value>, %s]}
                        table: {plain: <part#.table>, other: %s}
                        given: {get_input: input#}
                      capabilities: {endpoint: {properties: {url_path: <part#.endpoint.url_path>}}}
                      artifacts: {file: {type: tosca.artifacts.File, file: <part#.artifact>}}
                      interfaces: {Standard: {stop: {inputs: {IN: <part#.operation>}}}}
                      requirements: %s
                """.formatted(read(node), read(node), needs).replace("#", "" + node));
    }

    private String need(int target) {
        String atTarget = reads
                ? List.of("{get_property: [SELF, note]}", "{get_attribute: [SOURCE, made]}")
                        .get(random.nextInt(2))
                : "none";
        return random.nextBoolean()
                ? "dependency: part" + target
                : "peer: {node: part%d, relationship: {type: Link, properties: {note: <part#.peer.note>}, interfaces: {Configure: {pre_configure_target: part.sh, add_target: part.sh, add_source: {implementation: part.sh, inputs: {IN: %s}}}}}}"
                        .formatted(target, atTarget);
    }

    private String read(int before) {
        List<String> ways = List.of(
                "{get_property: [%s, value]}",
                "{get_property: [%s, preset]}",
                "{get_property: [%s, given]}",
                "{get_property: [%s, table, plain]}",
                "{get_property: [%s, table, other]}",
                "{get_property: [%s, endpoint, url_path]}",
                "{token: [{get_property: [%s, value]}, ' ', 0]}",
                "{get_attribute: [%s, made]}");
        return before == 0 || !reads || random.nextInt(4) == 0
                ? "fixed"
                : ways.get(random.nextInt(ways.size())).replace("%s", "part" + random.nextInt(before));
    }

    String text(Collection<String> policies) {
        var text =
                new StringBuilder(types + "topology_template:\n  inputs:\n" + inputs + "  node_templates:\n" + nodes);
        text.append("  outputs: {result: {value: " + output + "}}\n  groups:\n");
        for (String agent : AGENTS) {
            List<String> members = IntStream.range(0, NODES)
                    .filter(node -> agentOf(node).equals(agent))
                    .mapToObj(node -> "part" + node)
                    .toList();
            text.append("    %s: {type: AgentGroupDefinition, members: %s}\n".formatted(agent, members));
        }
        text.append(policies.isEmpty() ? "" : "  policies:\n");
        policies.forEach(policy -> text.append("    - p" + text.length() + ": " + policy + "\n"));
        return text.toString();
    }
}
