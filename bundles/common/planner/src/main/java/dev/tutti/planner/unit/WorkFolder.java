package dev.tutti.planner.unit;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which of the model's files a node's operations find in their folder, and under what name. */
final class WorkFolder {
    private final Node node;
    private final Map<String, Set<String>> filesByName = new HashMap<>();
    private final Set<String> ofOperations = new HashSet<>();
    private final @Nullable Artifact playbook;

    WorkFolder(Node node) {
        this(node, null);
        forEachOperation(operation -> {
            operation.dependencies().forEach(this::register);
            operation.dependencies().forEach(dependency -> ofOperations.add(dependency.file()));
        });
    }

    private WorkFolder(Node node, @Nullable Artifact playbook) {
        this.node = node;
        this.playbook = playbook;
        node.artifacts().values().forEach(this::register);
        forEachOperation(operation -> ofOperations.add(operation.primary().file()));
    }

    /** A playbook lies side by side with its files, as in xOpera, whatever other operations call theirs. */
    WorkFolder seenBy(Operation operation) {
        if (!TuttiTypes.typeOf(operation.primary()).isA(TuttiTypes.PLAYBOOK)) {
            return this;
        }
        var folder = new WorkFolder(node, operation.primary());
        folder.register(operation.primary());
        operation.dependencies().forEach(folder::register);
        return folder;
    }

    /**
     * The operation's dependencies and, for the node's own operations, its artifacts. One that merely implements
     * another operation is left out, or a change to it would run this one again.
     */
    Map<String, Artifact> filesFor(Draft.Entry entry, Map<String, Expression> inputs) {
        if (playbook == null
                && node.artifacts().isEmpty()
                && entry.operation().dependencies().isEmpty()) {
            return Map.of();
        }
        Map<String, Artifact> files = new TreeMap<>();
        Consumer<Artifact> include = artifact -> {
            files.put(placeOf(artifact), artifact);
            if (!artifact.deployPath().isEmpty()) {
                files.put(artifact.deployPath(), artifact);
            }
        };
        entry.operation().dependencies().stream()
                .filter(dependency -> !Companion.is(dependency))
                .forEach(include);
        if (entry.ofNode()) {
            node.artifacts().values().stream()
                    .filter(artifact -> !ofOperations.contains(artifact.file()))
                    .forEach(include);
        }
        for (Expression input : inputs.values()) {
            for (Reference reference : input.references()) {
                Artifact named = artifactOf(reference);
                if (named != null) {
                    include.accept(named);
                    files.put(placeAskedFor((Reference.ArtifactFile) reference, named), named);
                }
            }
        }
        if (playbook != null) {
            include.accept(playbook);
        }
        files.values().removeIf(Artifact::isImage);
        return Collections.unmodifiableMap(files.isEmpty() ? Map.of() : files);
    }

    /** To a playbook, get_artifact gives a name within this folder, which xOpera's templates put after other paths. */
    Expression named(Reference reference) {
        Artifact artifact = artifactOf(reference);
        return playbook == null || artifact == null
                ? reference
                : new Value.Text(placeAskedFor((Reference.ArtifactFile) reference, artifact));
    }

    private String placeAskedFor(Reference.ArtifactFile file, Artifact artifact) {
        return file.location().isEmpty() ? placeOf(artifact) : file.location();
    }

    Map<String, String> places() {
        if (node.artifacts().isEmpty()) {
            return Map.of();
        }
        Map<String, String> places = new HashMap<>();
        node.artifacts()
                .forEach((name, artifact) ->
                        places.put(name, artifact.deployPath().isEmpty() ? placeOf(artifact) : artifact.deployPath()));
        return Map.copyOf(places);
    }

    private void forEachOperation(Consumer<Operation> action) {
        node.interfaces().values().forEach(each -> each.operations().values().forEach(action));
    }

    private @Nullable Artifact artifactOf(Reference reference) {
        return reference instanceof Reference.ArtifactFile file && file.node().equals(node.name())
                ? requireNonNull(node.artifacts().get(file.artifact()))
                : null;
    }

    private void register(Artifact artifact) {
        if (!Companion.is(artifact)) {
            filesByName
                    .computeIfAbsent(baseName(artifact), any -> new HashSet<>())
                    .add(artifact.file());
        }
    }

    /** Its base name; files that share one keep their whole paths, but for the playbook. */
    private String placeOf(Artifact artifact) {
        Set<String> namesakes = filesByName.getOrDefault(baseName(artifact), Set.of());
        boolean isPlaybook = playbook != null && playbook.file().equals(artifact.file());
        return isPlaybook || namesakes.stream().allMatch(artifact.file()::equals)
                ? baseName(artifact)
                : artifact.file();
    }

    private static String baseName(Artifact artifact) {
        return artifact.file().substring(artifact.file().lastIndexOf('/') + 1);
    }
}
