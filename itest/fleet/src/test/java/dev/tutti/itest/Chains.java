package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** A model of one chain of nodes for each agent, whose every operation is a small shell script. */
record Chains(List<String> agents, int length, Path folder) {
    static final List<String> OPERATIONS = List.of("create", "configure", "start");

    /** All that comes before the nodes, which are of the type Link. */
    static final String HEAD = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            node_types:
              Link:
                derived_from: tosca.nodes.Root
                properties: {label: {type: string}}
                interfaces:
                  Standard:
                    inputs: {NAME: {type: string, value: {get_property: [SELF, label]}}}
                    operations: {create: step.sh, configure: step.sh, start: step.sh}
            topology_template:
              node_templates:
            """;

    /** Which node each one waits for. */
    enum Shape {
        /** The one before it on its agent. */
        CHAINED,
        /** The one before it in a single chain, which goes from agent to agent. */
        ALTERNATING,
        APART
    }

    Path script() {
        return folder.resolve("step.sh");
    }

    Path marks() {
        return folder.resolve("marks");
    }

    int operations() {
        return agents.size() * length * OPERATIONS.size();
    }

    Path write() throws IOException {
        return write(Shape.CHAINED);
    }

    Path write(Shape shape) throws IOException {
        Files.createDirectories(folder);
        Files.writeString(script(), "#!/bin/sh\necho \"$NAME\" >> '" + marks() + "'\n");
        var text = new StringBuilder(HEAD);
        for (String agent : agents) {
            for (int node = 0; node < length; node++) {
                String label = node == length - 1 && agent.equals(agents.get(0)) ? "{get_input: last}" : agent + node;
                int turn = node * agents.size() + agents.indexOf(agent);
                int before = shape == Shape.APART ? -1 : turn - (shape == Shape.CHAINED ? agents.size() : 1);
                String needs = before < 0
                        ? ""
                        : ", requirements: [dependency: " + agents.get(before % agents.size()) + before / agents.size()
                                + "]";
                text.append("    %s%d: {type: Link, properties: {label: %s}%s}\n".formatted(agent, node, label, needs));
            }
        }
        text.append("  inputs: {last: {type: string, default: last}}\n  groups:\n");
        agents.forEach(agent -> text.append("    %s: {type: AgentGroupDefinition, members: %s}\n"
                .formatted(
                        agent,
                        IntStream.range(0, length)
                                .mapToObj(node -> agent + node)
                                .toList())));
        return Files.writeString(folder.resolve("service.yaml"), text);
    }

    /** Seconds that it takes, checking that it runs every operation once. */
    double time(Runnable deployment) throws IOException {
        Files.deleteIfExists(marks());
        double seconds = seconds(deployment);
        assertThat(Files.readAllLines(marks())).hasSize(operations());
        return seconds;
    }

    static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    static double median(List<Double> runs) {
        return runs.stream().sorted().toList().get(runs.size() / 2);
    }
}
