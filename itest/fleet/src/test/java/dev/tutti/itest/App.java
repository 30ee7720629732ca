package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A model whose operations write down that they ran, and can be made to fail or to hang. Its nodes are of the type
 * Part in {@code parts.yaml}.
 */
final class App {
    private static final AtomicInteger COUNT = new AtomicInteger();

    final String id = "app" + COUNT.incrementAndGet();
    final Path model;

    private final LocalFleet fleet;
    private final Path stage;
    private final Map<String, String> nodes = new LinkedHashMap<>();
    private final Map<String, String> agents = new LinkedHashMap<>();
    private String rest = "";

    App(LocalFleet fleet, Path folder) {
        this.fleet = fleet;
        model = folder.resolve("the model");
        stage = folder.resolve("stage");
        try {
            Files.createFile(Files.createDirectories(stage).resolve("events"));
            openStage();
            for (String name : List.of("parts.yaml", "step.sh")) {
                try (InputStream text = App.class.getResourceAsStream(name)) {
                    file(name, new String(text.readAllBytes(), UTF_8));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** On another organisation's agent, operations run as another user. */
    private void openStage() throws IOException {
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        for (Path above = stage.getParent();
                above.startsWith(temporary) && !above.equals(temporary);
                above = above.getParent()) {
            above.toFile().setExecutable(true, false);
        }
        Files.setPosixFilePermissions(stage, PosixFilePermissions.fromString("rwxrwxrwx"));
        Files.setPosixFilePermissions(stage.resolve("events"), PosixFilePermissions.fromString("rw-rw-rw-"));
    }

    /** Adds or replaces a node. Each of {@code keys} is a line of its template. */
    App node(String name, String agent, String... keys) {
        boolean typed = Stream.of(keys).anyMatch(key -> key.startsWith("type:"));
        Stream<String> lines = Stream.concat(typed ? Stream.empty() : Stream.of("type: Part"), Stream.of(keys));
        nodes.put(name, lines.map(line -> line.indent(6)).collect(joining()));
        agents.put(name, agent);
        return this;
    }

    /** A node that connects to another, and is configured with its address. */
    App client(String name, String agent, String server) {
        return node(
                name,
                agent,
                "requirements: [peer: " + server + "]",
                "properties: {setting: {get_attribute: [" + server + ", address]}}");
    }

    App without(String name) {
        nodes.remove(name);
        agents.remove(name);
        return this;
    }

    /** More sections of the topology, such as inputs and policies. */
    App with(String sections) {
        rest = sections.indent(2);
        return this;
    }

    /** Writes a file of the model. STAGE in it stands for the folder where its operations meet the test. */
    App file(String name, String text) {
        write(model.resolve(name), text.replace("STAGE", "'" + stage + "'"));
        return this;
    }

    Path save() {
        var text = new StringBuilder(
                "tosca_definitions_version: tosca_simple_yaml_1_3\nimports: [parts.yaml]\ntopology_template:\n");
        text.append("  node_templates:\n");
        nodes.forEach((name, keys) -> text.append("    " + name + ":\n" + keys));
        text.append("  groups:\n");
        for (String agent : new TreeSet<>(agents.values())) {
            List<String> members = agents.keySet().stream()
                    .filter(node -> agents.get(node).equals(agent))
                    .toList();
            text.append("    %s: {type: AgentGroupDefinition, members: %s}\n".formatted(agent, members));
        }
        write(model.resolve("service.yaml"), text + rest);
        return model.resolve("service.yaml");
    }

    Command beginDeploy(Object... options) {
        return fleet.begin(Stream.concat(Stream.of("deploy", save(), "--name", id), Stream.of(options))
                .toArray());
    }

    Command.Result deploy(Object... options) {
        return beginDeploy(options).result();
    }

    Command.Result plan(Object... options) {
        return fleet.tutti(Stream.concat(Stream.of("plan", save(), "--name", id), Stream.of(options))
                .toArray());
    }

    /** A command that takes this deployment's id first. */
    Command.Result run(String command, Object... options) {
        return fleet.tutti(
                Stream.concat(Stream.of(command, id), Stream.of(options)).toArray());
    }

    /** Asserts that {@code wait} runs out of time for these reasons. A busy machine is given longer each time. */
    void waitsFor(String... reasons) {
        var seconds = new AtomicInteger();
        Await.until(() -> assertThat(run("wait", "--timeout", seconds.incrementAndGet())
                        .exits(3)
                        .err())
                .contains(reasons));
    }

    Tree status() {
        return run("status", "--json").ok().json();
    }

    String state() {
        return status().text("state");
    }

    Map<String, String> nodeStates() {
        return status().get("nodes").column("name", "state");
    }

    /** The operations that have begun since {@link #forgetEvents}, in order: node, operation, value. */
    List<String> events() {
        return read("events").lines().map(String::strip).toList();
    }

    /** The same, with no values. */
    List<String> operations() {
        return events().stream()
                .map(event -> event.replaceFirst("^(\\S+ \\S+).*", "$1"))
                .toList();
    }

    List<String> operationsOf(String node) {
        return operations().stream()
                .filter(event -> event.startsWith(node + " "))
                .map(event -> event.substring(node.length() + 1))
                .toList();
    }

    App forgetEvents() {
        write(stage.resolve("events"), "");
        return this;
    }

    void awaitOperation(String operation) {
        Await.until(() -> assertThat(operations()).contains(operation));
    }

    /** Sets a switch such as {@code db.start.fail} or {@code db.start.hang}. */
    App set(String name) {
        write(stage.resolve(name), "");
        return this;
    }

    App clear(String name) throws IOException {
        Files.delete(stage.resolve(name));
        return this;
    }

    /** An operation that still runs would write into a folder that is being deleted. */
    void closeStage() throws IOException {
        if (Files.exists(stage)) {
            Files.move(stage, stage.resolveSibling("closed stage"));
        }
    }

    Path staged(String name) {
        return stage.resolve(name);
    }

    String read(String name) {
        try {
            return Files.readString(stage.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    long pid(String name) {
        return Long.parseLong(read(name).strip());
    }

    private static void write(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
