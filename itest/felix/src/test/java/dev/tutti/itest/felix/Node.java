package dev.tutti.itest.felix;

import static org.awaitility.Awaitility.await;

import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.awaitility.core.ConditionFactory;

/** A node's folders, and the operation that is run in them next. */
final class Node implements OperationContext {
    static final String BASH = "tosca.artifacts.Implementation.Bash";
    static final String PYTHON = "tosca.artifacts.Implementation.Python";

    private final Path root;
    private final Map<String, Object> inputs = new HashMap<>();
    private String type = BASH;
    private String file = "script";
    private Set<String> outputs = Set.of();
    private Duration timeout = Duration.ofSeconds(20);

    Node(Path folder) throws IOException {
        root = folder.resolve("it's a nöde");
        for (String name : List.of("model", "work", "state")) {
            Files.createDirectories(root.resolve(name));
        }
        Files.writeString(log(), "");
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .ignoreExceptions();
    }

    static boolean isRunning(long pid) {
        try {
            return !Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") Z ");
        } catch (IOException gone) {
            return false;
        }
    }

    Node script(String text) throws IOException {
        Files.writeString(artifact(), text);
        return this;
    }

    Node artifact(String artifactType, String name) {
        type = artifactType;
        file = name;
        return this;
    }

    Node input(String name, Object value) {
        inputs.put(name, value);
        return this;
    }

    Node taking(String... names) {
        outputs = Set.of(names);
        return this;
    }

    Node within(Duration limit) {
        timeout = limit;
        return this;
    }

    String logged() throws IOException {
        return Files.readString(log());
    }

    /** Waits for the nth process id that a script appends to the file {@code pids}, counting from 1. */
    long pid(int n) {
        return soon().until(() -> pids().get(n - 1), pid -> pid > 0);
    }

    List<Long> pids() throws IOException {
        Path pids = workFolder().resolve("pids");
        return Files.exists(pids)
                ? Files.readAllLines(pids).stream().map(Long::valueOf).toList()
                : List.of();
    }

    void killLeftovers() throws IOException {
        pids().forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
    }

    @Override
    public List<String> artifactTypes() {
        return List.of(type);
    }

    @Override
    public Path artifact() {
        return root.resolve("model").resolve(file);
    }

    @Override
    public String operation() {
        return "create";
    }

    @Override
    public String artifactName() {
        return file;
    }

    @Override
    public Map<String, Path> artifacts() {
        return Map.of();
    }

    @Override
    public Duration timeLeft() {
        return timeout;
    }

    @Override
    public boolean isCancelled() {
        return false;
    }

    @Override
    public Map<String, Object> inputs() {
        return inputs;
    }

    @Override
    public Map<String, String> environment() {
        return inputs.keySet().stream()
                .collect(Collectors.toMap(name -> name, name -> inputs.get(name).toString()));
    }

    @Override
    public Set<String> outputs() {
        return outputs;
    }

    @Override
    public Path workFolder() {
        return root.resolve("work");
    }

    @Override
    public Path stateFolder() {
        return root.resolve("state");
    }

    @Override
    public Optional<User> user() {
        return Optional.empty();
    }

    @Override
    public Path log() {
        return root.resolve("log");
    }

    @Override
    public Duration timeout() {
        return timeout;
    }
}
