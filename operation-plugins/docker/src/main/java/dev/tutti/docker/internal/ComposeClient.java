package dev.tutti.docker.internal;

import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.process.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Docker Compose, aimed at the node's project. Podman serves it the Docker API for a moment, since
 * podman-compose would put every variable on a command line.
 */
final class ComposeClient implements AutoCloseable {
    private final Engine engine;
    private final List<String> words;
    private final Map<String, String> variables;
    private final Scratch folder;

    private ComposeClient(Engine engine, List<String> words, Map<String, String> variables) throws IOException {
        this.engine = engine;
        this.words = words;
        this.variables = variables;
        // Not in the node's folder, whose path may be too long for a socket.
        folder = new Scratch(Files.createTempDirectory("tutti-compose"));
    }

    static ComposeClient open(Engine engine, Names names)
            throws OperationFailedException, IOException, InterruptedException {
        var inputs = new Fields(engine.operation().inputs());
        Map<String, String> variables = new HashMap<>(engine.client().variables());
        variables.putAll(Variables.harmless(inputs.map("environment").entries(), "call it something else"));
        for (String name : List.of("TUTTI_DEPLOYMENT", "TUTTI_NODE", "TUTTI_AGENT", "TUTTI_INSTANCE", "TUTTI_DATA")) {
            variables.put(name, engine.operation().environment().getOrDefault(name, ""));
        }
        List<String> words = new ArrayList<>(program(engine));
        words.addAll(List.of("--project-name=" + names.node(), "--file=" + inputs.get("file")));
        return new ComposeClient(engine, words, variables);
    }

    private static List<String> program(Engine engine)
            throws OperationFailedException, IOException, InterruptedException {
        if (!engine.client().isPodman()
                && engine.attempt(engine.tool("compose", "version")).code() == 0) {
            return List.of("docker", "compose");
        } else if (Client.isInstalled("docker-compose")) {
            return List.of("docker-compose");
        }
        throw new OperationFailedException("this gateway has no Docker Compose; install docker-compose");
    }

    /** {@code overrides} is the text of a second Compose file, or empty. */
    String run(String overrides, String... arguments)
            throws OperationFailedException, IOException, InterruptedException {
        List<String> command = new ArrayList<>(words);
        if (!overrides.isEmpty()) {
            command.add("--file=" + Files.writeString(folder.path().resolve("overrides.yaml"), overrides));
        }
        command.addAll(List.of(arguments));
        if (engine.client().isPodman() && !arguments[0].equals("config")) {
            variables.put("DOCKER_HOST", podmanSocket());
        }
        return engine.run(new Tool(command, variables));
    }

    private String podmanSocket() throws OperationFailedException, IOException, InterruptedException {
        String remote = engine.client().variables().get("CONTAINER_HOST");
        if (remote != null) {
            return remote;
        }
        Path socket = folder.path().resolve("podman.sock");
        // It ends by itself, once it has been idle for this long.
        Tool service = engine.tool("system", "service", "--time=20", "unix://" + socket);
        engine.processes().launch(service.words(), service.environment(), engine.operation());
        while (!Files.exists(socket)) {
            engine.pause(Duration.ofMillis(50), "podman to open its socket");
        }
        return "unix://" + socket;
    }

    @Override
    public void close() throws IOException {
        folder.close();
    }
}
