package dev.tutti.client.model;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.split.Rewrite;
import dev.tutti.planner.split.Split;
import dev.tutti.planner.unit.Companion;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Adds to each playbook's operation the roles, collections and plugins that it needs, since only named files travel. */
final class Playbooks implements Rewrite {
    private static final Type PLAYBOOK =
            Type.of(TuttiTypes.PLAYBOOK, "tosca.artifacts.Implementation", "tosca.artifacts.Root");

    /** Nodes of one type have the same. */
    private record Start(String playbook, List<String> files) {}

    private final Topology topology;
    private final Model model;
    private final Map<String, AnsibleContent> byFolder = new HashMap<>();
    private final Map<Start, List<String>> companions = new HashMap<>();

    private Playbooks(Model model) {
        this.model = model;
        topology = model.topology();
    }

    static Topology complete(Model model) throws IOException {
        Topology topology = model.topology();
        try {
            return Split.artifactsOf(topology).stream()
                            .anyMatch(each -> AnsibleContent.isYaml(each.file()) || isTyped(each))
                    ? new Playbooks(model).applyTo(topology)
                    : topology;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    @Override
    public Operation of(Operation operation, String name, String runner) {
        Artifact primary = typed(operation.primary());
        if (!isTyped(primary) || primary.url() != null) {
            return operation;
        }
        // A model that comes back from a deployment's record has its companions already.
        List<Artifact> dependencies = new ArrayList<>(operation.dependencies());
        dependencies.removeIf(Companion::is);
        List<String> files = Stream.concat(dependencies.stream(), topology.node(runner).artifacts().values().stream())
                .filter(each -> each.url() == null && !isAnotherPlaybook(each, operation))
                .map(Artifact::file)
                .toList();
        companions
                .computeIfAbsent(new Start(primary.file(), files), this::companionsOf)
                .forEach(file -> dependencies.add(Companion.of(file, primary.position())));
        return new Operation(
                primary,
                dependencies,
                operation.timeout(),
                operation.inputs(),
                operation.outputs(),
                operation.host(),
                operation.position());
    }

    /** A profile's playbook finds what is in that profile, and nothing of the model that imports it. */
    private List<String> companionsOf(Start start) {
        String folder = Artifact.profileFolderOf(start.playbook());
        List<String> files = start.files().stream()
                .filter(file -> Artifact.profileFolderOf(file).equals(folder))
                .map(file -> file.substring(folder.length()))
                .toList();
        return contentOf(folder).foundBy(start.playbook().substring(folder.length()), files).stream()
                .map(file -> folder + file)
                .toList();
    }

    private boolean isPlaybook(String file) {
        String folder = Artifact.profileFolderOf(file);
        return contentOf(folder).isPlaybook(file.substring(folder.length()));
    }

    private AnsibleContent contentOf(String folder) {
        return byFolder.computeIfAbsent(folder, any -> {
            try {
                return new AnsibleContent(model.rootOf(folder).toRealPath().resolve(model.pathOf(folder)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private boolean isAnotherPlaybook(Artifact artifact, Operation operation) {
        return !operation.dependencies().contains(artifact) && isPlaybook(artifact.file());
    }

    /** xOpera runs a playbook whatever its type is called, so a model may have made one up. */
    private Artifact typed(Artifact primary) {
        boolean ownType = primary.url() == null
                && TuttiTypes.typeOf(primary).lineage().stream().noneMatch(name -> name.startsWith("tutti."));
        return ownType && isPlaybook(primary.file())
                ? new Artifact(PLAYBOOK, primary.file(), null, primary.checksum(), primary.position())
                : primary;
    }

    private static boolean isTyped(Artifact artifact) {
        return TuttiTypes.typeOf(artifact).isA(TuttiTypes.PLAYBOOK);
    }
}
