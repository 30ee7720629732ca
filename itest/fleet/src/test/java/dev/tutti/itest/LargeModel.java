package dev.tutti.itest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** Models of any size, in shapes that load different parts of the reader. */
enum LargeModel {
    /** Servers with software on them, from the normative types. */
    HOSTS("""
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
            """) {
        @Override
        String node(int index, Random random) {
            return index % 5 == 0
                    ? """
                        n%d:
                          type: tosca.nodes.Compute
                          capabilities:
                            host:
                              properties: {num_cpus: %d, mem_size: %d MB}
                    """.formatted(index, 1 + random.nextInt(8), 1 + random.nextInt(9000))
                    : """
                        n%d:
                          type: tosca.nodes.SoftwareComponent
                          properties:
                            component_version: 1.%d.0
                          requirements:
                            - host: n%d
                    """.formatted(index, random.nextInt(50), index - index % 5);
        }
    },
    /** Each node depends on the one before it, and inherits three operations. */
    CHAIN(Chains.HEAD) {
        @Override
        String node(int index, Random random) {
            return "    n%d:\n      type: Link\n      properties:\n        label: link %d\n".formatted(index, index)
                    + (index == 0 ? "" : "      requirements:\n        - dependency: n" + (index - 1) + "\n");
        }
    },
    /** TOSCA 2.0, with validation clauses, a complex type, and values read from random other nodes. */
    MESH("""
            tosca_definitions_version: tosca_2_0
            capability_types: {Api: {}}
            relationship_types: {Calls: {}}
            data_types:
              Limits:
                properties: {requests: {type: integer}, burst: {type: integer, default: 10}}
            node_types:
              Service:
                properties:
                  port: {type: integer, validation: {$greater_than: [$value, 1023]}}
                  url: {type: string, required: false}
                  limits: {type: Limits}
                capabilities: {api: Api}
                requirements: [calls: {capability: Api, relationship: Calls}]
            service_template:
              inputs: {domain: {type: string, default: example.org}}
              node_templates:
            """) {
        @Override
        String node(int index, Random random) {
            int other = random.nextInt(Math.max(1, index));
            return """
                        n%d:
                          type: Service
                          properties:
                            port: %d
                            limits: {requests: %d}
                    """.formatted(index, 1024 + random.nextInt(60000), random.nextInt(500))
                    + (index == 0 ? "" : """
                                    url: {$concat: [{$get_input: domain}, ":", {$get_property: [n%d, port]}]}
                                  requirements:
                                    - calls: n%d
                            """.formatted(other, other));
        }
    };

    private final String head;

    LargeModel(String head) {
        this.head = head;
    }

    abstract String node(int index, Random random);

    Path write(int nodes, Path folder) throws IOException {
        var text = new StringBuilder(head);
        var random = new Random(nodes);
        for (int index = 0; index < nodes; index++) {
            text.append(node(index, random));
        }
        return Files.writeString(folder.resolve(name() + nodes + ".yaml"), text);
    }
}
