package dev.tutti.client.catalogue;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.model.Source;
import dev.tutti.client.policy.Scene;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Terms;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tells whether a scene's nodes would do just what their {@link Twin}s do: the same files, inputs and outputs. */
final class Likeness {
    private final Twin plan;
    private final Scene scene;
    private final Source twins;
    private final Map<String, List<Relationship>> outgoing;
    private final Map<List<Object>, Boolean> soundFolders = new HashMap<>();

    Likeness(Twin plan, Source twins) {
        this.plan = plan;
        this.twins = twins;
        scene = plan.scene();
        outgoing =
                twins.topology().relationships().values().stream().collect(Collectors.groupingBy(Relationship::source));
    }

    boolean holdsFor(Node node) {
        Node twin = twins.topology().node(node.name());
        if (!node.type().equals(twin.type())) {
            return false;
        } else if (scene.isStandIn(node)) {
            return true;
        }
        return alike(node.values(), twin.values())
                && alike(node.capabilities(), twin.capabilities(), (one, other) -> alike(one.values(), other.values()))
                && alike(node.artifacts(), twin.artifacts(), this::alike)
                && alike(operationsIn(node.interfaces()), operationsIn(twin.interfaces()), this::alike)
                && alike(
                        scene.outgoing(node.name()).stream()
                                .filter(plan::matters)
                                .toList(),
                        outgoing.getOrDefault(node.name(), List.of()),
                        this::alike);
    }

    private boolean alike(Relationship one, Relationship twin) {
        return one.target().equals(twin.target())
                && one.type().equals(twin.type())
                && alike(one.values(), twin.values())
                && alike(operationsIn(one.interfaces()), operationsIn(twin.interfaces()), this::alike);
    }

    /** The key holds all that decides when an operation runs. */
    private static Map<List<Object>, Operation> operationsIn(Map<String, Interface> interfaces) {
        Map<List<Object>, Operation> all = new HashMap<>();
        interfaces.forEach((name, each) -> each.operations()
                .forEach((member, operation) -> all.put(
                        List.of(name, each.type(), member, each.notifications().contains(member)), operation)));
        return all;
    }

    private boolean alike(Operation one, Operation twin) {
        return alike(one.primary(), twin.primary())
                && alike(one.dependencies(), twin.dependencies(), this::alike)
                && alike(one.inputs(), twin.inputs(), this::alike)
                && one.outputs().equals(twin.outputs())
                && one.host() == twin.host()
                && Objects.equals(one.timeout(), twin.timeout());
    }

    /** A property has an attribute of its name only where something reads that, which then starts out the same. */
    private boolean alike(Values one, Values twin) {
        Map<String, Parameter> attributes = new HashMap<>(one.properties());
        attributes.putAll(one.attributes());
        Map<String, Parameter> expected = new HashMap<>(twin.properties());
        expected.putAll(twin.attributes());
        BiPredicate<Parameter, Parameter> same = (a, b) -> a.kind() == b.kind() && alike(a.value(), b.value());
        return alike(one.properties(), twin.properties(), same) && alike(attributes, expected, same);
    }

    /** Both are worked out in the scene, where the twin's reads lead to the values that would really be read. */
    private boolean alike(Expression one, Expression twin) {
        return Expansion.reads(twin).stream().allMatch(read -> scene.topology().find(read.slot()) != null)
                && withoutPositions(scene.expand(one)).equals(withoutPositions(scene.expand(twin)));
    }

    private static Expression withoutPositions(Expression expression) {
        return expression.reduce(reference -> {
            if (reference instanceof Reference.ArtifactFile file) {
                return new Reference.ArtifactFile(file.node(), file.artifact(), file.location(), Terms.NOWHERE);
            }
            return reference instanceof Reference.Read read
                    ? new Reference.Read(read.slot(), List.of(), Terms.NOWHERE)
                    : reference;
        });
    }

    private boolean alike(Artifact one, Artifact twin) {
        if (!Objects.equals(one.type(), twin.type())
                || !Objects.equals(one.url(), twin.url())
                || !one.deployPath().equals(twin.deployPath())) {
            return false;
        } else if (!TuttiTypes.isFile(twin) || twin.url() != null) {
            return one.file().equals(twin.file());
        }
        String path = twins.model().pathOf(twin.file());
        if (!("/" + one.file()).endsWith("/" + path)) {
            return false;
        }
        String folder = one.file().substring(0, one.file().length() - path.length());
        if (TuttiTypes.typeOf(twin).isA(TuttiTypes.PLAYBOOK) && !folder.equals(Artifact.profileFolderOf(one.file()))) {
            // From anywhere else it would load the plugins at the model's root.
            return false;
        }
        Path published = twins.model().rootOf(twin.file());
        return scene.source().filesOf(one).size() == twins.filesOf(twin).size()
                && soundFolders.computeIfAbsent(List.of(folder, published), any -> holdsOnly(folder, published));
    }

    /** A script finds its neighbours, so all the files in its folder have to be the published ones. */
    private boolean holdsOnly(String folder, Path published) {
        Model model = scene.source().model();
        try {
            for (String file : scene.files()) {
                if (file.startsWith(folder)) {
                    Path original = published.resolve(file.substring(folder.length()));
                    if (!Files.isRegularFile(original)
                            || Files.mismatch(model.rootOf(file).resolve(model.pathOf(file)), original) >= 0) {
                        return false;
                    }
                }
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <K, T> boolean alike(Map<K, T> some, Map<K, T> twins, BiPredicate<T, T> same) {
        return some.keySet().equals(twins.keySet())
                && some.entrySet().stream()
                        .allMatch(each -> same.test(each.getValue(), requireNonNull(twins.get(each.getKey()))));
    }

    private static <T> boolean alike(List<T> some, List<T> twins, BiPredicate<T, T> same) {
        return some.size() == twins.size()
                && IntStream.range(0, some.size()).allMatch(i -> same.test(some.get(i), twins.get(i)));
    }
}
