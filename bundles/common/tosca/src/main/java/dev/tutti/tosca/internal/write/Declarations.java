package dev.tutti.tosca.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The least that has to be declared for a topology's templates to be valid. */
final class Declarations {
    /** The types that all the assignments of a requirement have in common, as lineages, which may be empty. */
    record Requirement(List<String> capability, List<String> relationship) {
        @Nullable
        String capabilityType() {
            return capability.isEmpty() ? null : capability.get(0);
        }

        @Nullable
        String relationshipType() {
            return relationship.isEmpty() ? null : relationship.get(0);
        }

        Requirement widen(Requirement other) {
            return equals(other)
                    ? this
                    : new Requirement(
                            capability.stream()
                                    .filter(other.capability::contains)
                                    .toList(),
                            relationship.stream()
                                    .filter(other.relationship::contains)
                                    .toList());
        }
    }

    private final Map<Family, Skeleton> skeletons = new EnumMap<>(Family.class);

    /** By interface type, and then by "operations" or "notifications". */
    private final Map<String, SortedMap<String, SortedSet<String>>> operations = new HashMap<>();

    private final Map<String, Skeleton.Variant> nodeTypes = new HashMap<>();
    private final Map<String, Skeleton.Variant> relationshipTypes = new HashMap<>();

    /** By the type that is written for the source. Templates leave out what they do not assign, so it is a union. */
    private final Map<String, SortedMap<String, Requirement>> requirements = new HashMap<>();

    Declarations(Topology topology) {
        // A node's members name its capabilities' types, so those have to be settled first.
        Collection<Node> nodes = topology.nodes().values();
        var capabilityTypes = new IdentityHashMap<Capability, Skeleton.Variant>();
        for (Node node : nodes) {
            for (Capability each : node.capabilities().values()) {
                capabilityTypes.put(
                        each,
                        skeleton(Family.CAPABILITY).use(each.type(), Members.of(each.values(), Map.of(), Map.of())));
            }
        }
        skeleton(Family.CAPABILITY).declare();
        for (Node node : nodes) {
            Map<String, String> capabilities = new HashMap<>();
            node.capabilities()
                    .forEach((name, each) -> capabilities.put(
                            name, requireNonNull(capabilityTypes.get(each)).name()));
            nodeTypes.put(
                    node.name(),
                    skeleton(Family.NODE).use(node.type(), Members.of(node.values(), capabilities, node.interfaces())));
            node.interfaces().values().forEach(this::use);
            node.artifacts().values().forEach(this::use);
        }
        for (Relationship each : topology.relationships().values()) {
            relationshipTypes.put(
                    each.name(),
                    skeleton(Family.RELATIONSHIP)
                            .use(each.type(), Members.of(each.values(), Map.of(), each.interfaces())));
            each.interfaces().values().forEach(this::use);
        }
        topology.groups()
                .values()
                .forEach(group -> skeleton(Family.GROUP).use(group.type(), Members.of(group.properties())));
        topology.policies()
                .forEach(policy -> skeleton(Family.POLICY).use(policy.type(), Members.of(policy.properties())));
        if (skeletons.values().stream().anyMatch(skeleton -> skeleton.anyVariant(Members::usesAny))) {
            skeleton(Family.DATA).use(Members.ANY, Members.NONE);
        }
        EnumSet.complementOf(EnumSet.of(Family.CAPABILITY))
                .forEach(family -> skeleton(family).declare());

        topology.relationships().values().forEach(relationship -> use(relationship, topology));
        topology.workflows()
                .values()
                .forEach(workflow -> workflow.steps().values().forEach(step -> use(step, topology)));
    }

    /** Null for a value with no kind. */
    static @Nullable String typeOf(Kind kind) {
        return kind == Kind.ANY ? null : kind.name().toLowerCase(Locale.ROOT);
    }

    String typeOf(Node node) {
        return requireNonNull(nodeTypes.get(node.name())).name();
    }

    String typeOf(Relationship relationship) {
        return requireNonNull(relationshipTypes.get(relationship.name())).name();
    }

    String typeOf(Family family, Type type, Map<String, Parameter> properties) {
        return skeleton(family).use(type, Members.of(properties)).name();
    }

    Requirement requirement(Node source, String name) {
        return requireNonNull(requireNonNull(requirements.get(typeOf(source))).get(name));
    }

    void writeTo(Block file) {
        operations.forEach((type, sections) -> sections.forEach((section, names) -> {
            Block declared = new Block();
            names.forEach(name -> declared.put(name, new Block().map()));
            skeleton(Family.INTERFACE).declaration(type).section(section, declared);
        }));
        requirements.forEach((type, named) -> {
            List<Expression> list = new ArrayList<>();
            named.forEach((name, each) -> list.add(new Block()
                    .put(
                            name,
                            new Block()
                                    .put("capability", each.capabilityType())
                                    .put("relationship", each.relationshipType())
                                    .map())
                    .map()));
            skeleton(Family.NODE).declaration(type).section("requirements", list);
        });
        skeletons.values().forEach(skeleton -> skeleton.writeTo(file));
    }

    private void use(Relationship relationship, Topology topology) {
        Capability capability =
                topology.node(relationship.target()).capabilities().get(relationship.capability());
        if (capability == null) {
            throw new IllegalArgumentException(relationship.name() + " ends at capability " + relationship.capability()
                    + ", which " + relationship.target() + " lacks");
        }
        requirements
                .computeIfAbsent(typeOf(topology.node(relationship.source())), first -> new TreeMap<>())
                .merge(
                        relationship.requirement(),
                        new Requirement(
                                capability.type().lineage(), relationship.type().lineage()),
                        Requirement::widen);
    }

    /** A step may call a start or stop that its node does not implement. */
    private void use(Workflow.Step step, Topology topology) {
        for (Workflow.Activity call : step.activities()) {
            int dot = call.subject().lastIndexOf('.');
            if (call.verb() == Workflow.Verb.CALL_OPERATION
                    && step.relationship().isEmpty()) {
                Interface owner = requireNonNull(topology.node(step.node())
                        .interfaces()
                        .get(call.subject().substring(0, dot)));
                declare(owner, call.subject().substring(dot + 1));
            }
        }
    }

    private void declare(Interface owner, String member) {
        operations
                .computeIfAbsent(owner.type().name(), first -> new TreeMap<>())
                .computeIfAbsent(
                        owner.notifications().contains(member) ? "notifications" : "operations",
                        first -> new TreeSet<>())
                .add(member);
    }

    private void use(Interface used) {
        skeleton(Family.INTERFACE).use(used.type(), Members.NONE);
        used.operations().keySet().forEach(name -> declare(used, name));
        for (Operation operation : used.operations().values()) {
            use(operation.primary());
            operation.dependencies().forEach(this::use);
        }
    }

    private void use(Artifact artifact) {
        if (artifact.type() != null) {
            skeleton(Family.ARTIFACT).use(artifact.type(), Members.NONE);
        }
    }

    private Skeleton skeleton(Family family) {
        return skeletons.computeIfAbsent(family, Skeleton::new);
    }
}
