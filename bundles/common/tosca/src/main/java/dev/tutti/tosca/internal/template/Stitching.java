package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Values;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Wires the nodes inside substituted ones into the flat topology (TOSCA 2.0 sections 15.4 and 15.5). A substituted node
 * stays, with its values and relationships and no operations, and is up once its inner nodes are.
 */
record Stitching(Map<String, Node> nodes, Map<String, Relationship> relationships) {
    private static final String PART = "substitution.part";
    private static final Capability AS_PART = new Capability(Type.of("substitution.Part"), Values.NONE);
    private static final Type AFTER = Type.of("substitution.After");

    /** The substitutions come outermost first. */
    void stitch(List<Substitution> substitutions, List<Link> links) {
        Map<String, Relationship> asWritten = Map.copyOf(relationships);
        Map<Entity, List<Link>> inherited = new HashMap<>();
        for (Substitution each : substitutions) {
            Entity outer = each.outer();
            // What no inner node is given, they all wait for.
            Set<Entity> given =
                    each.inner().graph.links.stream().map(Link::target).collect(Collectors.toSet());
            List<Link> awaited = Stream.concat(
                            inherited.getOrDefault(outer, List.of()).stream(),
                            outer.requirements.values().stream()
                                    .flatMap(List::stream)
                                    .filter(link -> !given.contains(link.target())))
                    .toList();
            for (Entity part : each.inner().graph.nodes.values()) {
                addPart(outer, part);
                if (!part.selected
                        && outer.scope.registry.admitsRelationships(
                                (long) relationships.size() - asWritten.size(), outer.at())) {
                    inherited.put(part, awaited);
                    awaited.forEach(link -> await(part, link));
                }
            }
        }
        for (Link link : links) {
            rewire(link);
            Link passed = link.passed();
            if (passed != null) {
                handOver(passed, requireNonNull(asWritten.get(link.relationship().name)));
            }
        }
    }

    private void addPart(Entity outer, Entity part) {
        Node node = requireNonNull(nodes.get(part.name));
        Map<String, Capability> capabilities = new LinkedHashMap<>(node.capabilities());
        capabilities.put(PART, AS_PART);
        nodes.put(
                part.name,
                new Node(
                        node.name(),
                        node.type(),
                        node.values(),
                        Collections.unmodifiableMap(capabilities),
                        node.interfaces(),
                        node.artifacts(),
                        node.selector(),
                        node.position()));
        add(Relationship.PART, outer, PART, part, PART, outer.at().position());
    }

    /** A connection stays one, since its source does not always wait. */
    private void await(Entity source, Link link) {
        Type type = link.relationship().type.type();
        add(
                Names.isCalled(type, "ConnectsTo") ? type : AFTER,
                source,
                "substitution.after",
                link.target(),
                link.capability().capability,
                link.position());
    }

    private void add(
            Type type, Entity source, String requirement, Entity target, String capability, Position position) {
        String name = source.name + " after " + target.name;
        relationships.putIfAbsent(
                name,
                new Relationship(
                        name,
                        type,
                        source.name,
                        requirement,
                        target.name,
                        capability,
                        Values.NONE,
                        Map.of(),
                        position));
    }

    private void rewire(Link link) {
        Entity capability = link.capability();
        while (capability.mappedTo != null) {
            capability = capability.mappedTo;
        }
        if (!capability.equals(link.capability())) {
            Relationship old = requireNonNull(relationships.get(link.relationship().name));
            replace(old, capability.name, capability.capability, old.interfaces());
            await(link.source(), link);
        }
    }

    /** An operation that the inner relationship has too runs there, and not twice. */
    private void handOver(Link passed, Relationship inner) {
        Relationship outer = requireNonNull(relationships.get(passed.relationship().name));
        Map<String, Interface> interfaces = new LinkedHashMap<>(outer.interfaces());
        inner.interfaces()
                .forEach((name, theirs) -> interfaces.computeIfPresent(name, (any, own) -> {
                    Map<String, Operation> left = new LinkedHashMap<>(own.operations());
                    theirs.operations()
                            .forEach((operation, same) -> left.computeIfPresent(
                                    operation,
                                    (each, mine) -> mine.primary()
                                                    .file()
                                                    .equals(same.primary().file())
                                            ? null
                                            : mine));
                    return own.with(left);
                }));
        replace(outer, outer.target(), outer.capability(), interfaces);
    }

    private void replace(Relationship old, String target, String capability, Map<String, Interface> interfaces) {
        relationships.put(
                old.name(),
                new Relationship(
                        old.name(),
                        old.type(),
                        old.source(),
                        old.requirement(),
                        target,
                        capability,
                        old.values(),
                        interfaces,
                        old.position()));
    }
}
