package dev.tutti.simulation;

import dev.tutti.client.model.Source;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A deployment of one node of its own name, which the instances of agent a bid for. Memory is in MiB. */
final class Consignment {
    final String name;
    final int memory;
    final boolean moves;
    int count;
    int setting;
    String group = "a";
    boolean inWaves;

    /** The most that any revision has asked for. */
    int most;

    Consignment(String name, int memory, int count, boolean moves) {
        this.name = name;
        this.memory = memory;
        this.count = count;
        this.moves = moves;
    }

    Source write(Path parent) throws IOException, InvalidModelException {
        most = Math.max(most, count);
        Path folder = Files.createDirectories(parent.resolve("model"));
        Files.writeString(folder.resolve("op.sh"), "true");
        String yaml = """
                tosca_definitions_version: tosca_2_0
                interface_types: {Standard: {operations: {create: {}, configure: {}, start: {}, stop: {}, delete: {}}}}
                group_types:
                  AgentGroupDefinition:
                    properties:
                      agent: {type: string}
                      selector: {type: string}
                      count: {type: integer}
                      retire_after: {type: integer, required: false}
                policy_types: {tutti.policies.Needs: {properties: {mem_size: {type: string}}}, tutti.policies.Rollout: {}}
                node_types: {Part: {interfaces: {Standard: {type: Standard}}}}
                service_template:
                  node_templates:
                    NODE:
                      type: Part
                      interfaces:
                        Standard:
                          operations:
                            create: op.sh
                            configure: {implementation: op.sh, inputs: {VALUE: s%d}}
                            start: op.sh
                            stop: op.sh
                            delete: op.sh
                  groups:
                    %s: {type: AgentGroupDefinition, members: [NODE], properties: {agent: a, selector: (open=yes), count: %d%s}}
                  policies: [room: {type: tutti.policies.Needs, targets: [NODE], properties: {mem_size: %d MiB}}%s]
                """.formatted(
                        setting,
                        group,
                        count,
                        moves ? ", retire_after: 40" : "",
                        memory,
                        inWaves ? ", slowly: {type: tutti.policies.Rollout}" : "");
        Path file = Files.writeString(folder.resolve("model.yaml"), yaml.replace("NODE", name));
        return Source.read(file, List.of(), Inputs.NONE);
    }
}
