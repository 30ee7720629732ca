package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A model of playbooks for the agent a. Its output {@code said} is that attribute of the node {@code one}. */
final class Plays {
    private static final AtomicInteger COUNT = new AtomicInteger();

    final String id = "plays" + COUNT.incrementAndGet();
    final Path stage;

    private final LocalFleet fleet;
    private final Path model;

    Plays(LocalFleet fleet, Path folder) {
        this.fleet = fleet;
        model = folder.resolve("the model " + id);
        stage = folder;
    }

    /** STAGE in the text stands for the folder where operations meet the test. */
    Plays file(String name, String text) {
        try {
            Files.createDirectories(model.resolve(name).getParent());
            Files.writeString(model.resolve(name), text.replace("STAGE", stage.toString()));
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Plays playbook(String name, String tasks) {
        return file(name, "- hosts: all\n  gather_facts: false\n  tasks:\n" + tasks.indent(4));
    }

    /** Gives the operations of each node, as a map in flow style. The first node is {@code one}. */
    Plays nodes(String... operations) {
        var text = new StringBuilder("""
                tosca_definitions_version: tosca_simple_yaml_1_3
                node_types:
                  Player: {derived_from: tosca.nodes.Root, attributes: {said: {type: list}}}
                topology_template:
                  outputs: {said: {value: {get_attribute: [one, said]}}}
                  node_templates:
                """);
        for (int node = 0; node < operations.length; node++) {
            text.append("    %s: {type: Player, interfaces: {Standard: {operations: {%s}}}}\n"
                    .formatted(node == 0 ? "one" : "node" + node, operations[node].replace('\n', ' ')));
        }
        return file("service.yaml", text.toString());
    }

    /** One node, whose create has these tasks. */
    Plays creating(String tasks) {
        return playbook("create.yaml", tasks).nodes("create: create.yaml");
    }

    Command beginDeploy() {
        return fleet.begin("deploy", model, "--name", id, "--agent", "a");
    }

    Command.Result deploy() {
        return beginDeploy().result();
    }

    Command.Result run(String command, Object... options) {
        return fleet.tutti(
                Stream.concat(Stream.of(command, id), Stream.of(options)).toArray());
    }

    /** Deploys, and gives the output. */
    List<Object> said() {
        deploy().ok();
        return run("outputs", "--json").ok().json().get("said").items().stream()
                .map(Tree::value)
                .toList();
    }

    List<String> lines(String name) throws IOException {
        return Files.readAllLines(stage.resolve(name));
    }

    /** Waits for an operation to write a process's id to this file. */
    long pid(String name) throws IOException {
        Await.until(() -> assertThat(lines(name)).isNotEmpty());
        return Long.parseLong(lines(name).get(0));
    }
}
