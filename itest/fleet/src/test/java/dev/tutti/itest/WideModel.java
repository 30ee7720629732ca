package dev.tutti.itest;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Models for the agents a and b that can grow in one direction each. Every tenth node runs a script. */
enum WideModel {
    /** A hub, nodes that need it, and one that needs them all. */
    STAR("nodes around a hub", 200) {
        @Override
        String keys(int node, int size) {
            return node == 0 ? "" : node < size - 1 ? needs(0, 1) : needs(1, node);
        }
    },
    /** Each relationship adds a step to the hub's own. */
    WOVEN("relationships with a script, to one node", 150) {
        @Override
        String keys(int node, int size) {
            return node == 0 ? "" : "requirements: [dependency: {node: n0, relationship: Joins}]";
        }
    },
    /** Each needs the one before it, and takes a value from it. */
    CHAIN("nodes in a chain", 200) {
        @Override
        String keys(int node, int size) {
            return node == 0
                    ? ""
                    : "properties: {label: {get_property: [n%d, label]}}, ".formatted(node - 1) + needs(node - 1, node);
        }
    },
    /** Each needs all before it. */
    DENSE("relationships, each node to all before", 1_000) {
        @Override
        int nodes(int size) {
            return (int) Math.sqrt(2 * size) + 1;
        }

        @Override
        String keys(int node, int size) {
            return needs(0, node);
        }
    },
    /** Both near their limits: a lineage in which each type adds a property, and a value as many levels deep. */
    NESTED("levels of types and values", 9) {
        @Override
        int nodes(int size) {
            return 100;
        }

        @Override
        int lineage(int size) {
            return size;
        }

        @Override
        String keys(int node, int size) {
            return "properties: {tree: " + "{in: ".repeat(size) + node + "}".repeat(size) + "}";
        }
    },
    /** Small artifacts, all of one node. */
    FILES("small files", 200) {
        @Override
        int nodes(int size) {
            return 2;
        }

        @Override
        int files(int size) {
            return size;
        }

        @Override
        String keys(int node, int size) {
            return node > 0
                    ? ""
                    : "interfaces: {Standard: {operations: {start: {implementation: {primary: step.sh, dependencies: [%s]}}}}}"
                            .formatted(list(0, size, file -> "files/" + file + ".sh"));
        }
    };

    private static final String TYPES = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            relationship_types:
              Joins:
                derived_from: tosca.relationships.DependsOn
                interfaces: {Configure: {operations: {pre_configure_target: step.sh}}}
            node_types:
              Kind0:
                derived_from: tosca.nodes.Root
                properties: {label: {type: string, default: x}, tree: {type: map, required: false}}
              Busy:
                derived_from: Kind%d
                interfaces: {Standard: {operations: {create: step.sh}}}
            """;

    final String unit;
    final int small;

    WideModel(String unit, int small) {
        this.unit = unit;
        this.small = small;
    }

    /** Those of a node's template, besides its type. */
    abstract String keys(int node, int size);

    int nodes(int size) {
        return size;
    }

    int lineage(int size) {
        return 0;
    }

    int files(int size) {
        return 0;
    }

    /** The first half of the nodes is on {@code other}, and the second on a. */
    Path write(int size, String other, Path folder) throws IOException {
        Files.createDirectories(folder.resolve("files"));
        Files.writeString(folder.resolve("step.sh"), "#!/bin/sh\n");
        for (int file = 0; file < files(size); file++) {
            Files.writeString(folder.resolve("files/" + file + ".sh"), "echo " + file + "\n");
        }
        var text = new StringBuilder(TYPES.formatted(lineage(size)));
        for (int kind = 1; kind <= lineage(size); kind++) {
            text.append("  Kind%d: {derived_from: Kind%d, properties: {p%1$d: {type: integer, default: %1$d}}}\n"
                    .formatted(kind, kind - 1));
        }
        text.append("topology_template:\n  node_templates:\n");
        int nodes = nodes(size);
        for (int node = 0; node < nodes; node++) {
            text.append("    n%d: {type: %s, %s}\n"
                    .formatted(node, node % 10 == 0 ? "Busy" : "Kind" + lineage(size), keys(node, size)));
        }
        text.append("""
                  groups:
                    first: {type: AgentGroupDefinition, properties: {agent: %s}, members: [%s]}
                    second: {type: AgentGroupDefinition, properties: {agent: a}, members: [%s]}
                """.formatted(
                        other, list(0, nodes / 2, node -> "n" + node), list(nodes / 2, nodes, node -> "n" + node)));
        return Files.writeString(folder.resolve("service.yaml"), text);
    }

    private static String needs(int from, int to) {
        return "requirements: [" + list(from, to, node -> "dependency: n" + node) + "]";
    }

    static String list(int from, int to, IntFunction<String> item) {
        return IntStream.range(from, to).mapToObj(item).collect(joining(", "));
    }
}
