package dev.tutti.planner.unit;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Reference;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Which of the model's files a node's operations find in their folder, and under what name. */
final class WorkFolder {
    private final Node node;
    private final Map<String, Set<String>> filesByName = new HashMap<>();
    private final Set<String> ofOperations = new HashSet<>();

    WorkFolder(Node node) {
        this.node = node;
        node.artifacts().values().forEach(this::register);
        for (Interface each : node.interfaces().values()) {
            for (Operation operation : each.operations().values()) {
                operation.dependencies().forEach(this::register);
                ofOperations.add(operation.primary().file());
                operation.dependencies().forEach(dependency -> ofOperations.add(dependency.file()));
            }
        }
    }

    /**
     * The operation's dependencies and, for the node's own operations, its artifacts. One that merely implements
     * another operation is left out, or a change to it would run this one again.
     */
    Map<String, Artifact> filesFor(Draft.Entry entry, Map<String, Expression> inputs) {
        Map<String, Artifact> files = new TreeMap<>();
        Consumer<Artifact> include = artifact -> files.put(placeOf(artifact), artifact);
        entry.operation().dependencies().forEach(include);
        if (entry.ofNode()) {
            node.artifacts().values().stream()
                    .filter(artifact -> !ofOperations.contains(artifact.file()))
                    .forEach(include);
        }
        for (Expression input : inputs.values()) {
            for (Reference reference : input.references()) {
                if (reference instanceof Reference.ArtifactFile file
                        && file.node().equals(node.name())) {
                    include.accept(requireNonNull(node.artifacts().get(file.artifact())));
                }
            }
        }
        return Collections.unmodifiableMap(files.isEmpty() ? Map.of() : files);
    }

    Map<String, String> places() {
        Map<String, String> places = new HashMap<>();
        node.artifacts().forEach((name, artifact) -> places.put(name, placeOf(artifact)));
        return Map.copyOf(places);
    }

    private void register(Artifact artifact) {
        filesByName.computeIfAbsent(baseName(artifact), any -> new HashSet<>()).add(artifact.file());
    }

    /** Its base name; files that share one keep their whole paths. */
    private String placeOf(Artifact artifact) {
        Set<String> namesakes = filesByName.getOrDefault(baseName(artifact), Set.of());
        return namesakes.stream().allMatch(artifact.file()::equals) ? baseName(artifact) : artifact.file();
    }

    private static String baseName(Artifact artifact) {
        return artifact.file().substring(artifact.file().lastIndexOf('/') + 1);
    }
}
