package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.types.CapabilityDefinition;
import dev.tutti.tosca.internal.types.Occurrences;
import dev.tutti.tosca.internal.types.RequirementDefinition;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks the capability that fulfils a requirement, and holds the pair to what their types allow (TOSCA 2.0 section 8). */
record Matching(Scope scope) {
    /** The name of the capability, if nothing speaks against the target. */
    Optional<String> quietly(Demand demand, TypeDefinition relationship, Entity target) {
        List<String> complaints = new ArrayList<>();
        return Optional.ofNullable(match(demand, relationship, target, complaints::add))
                .filter(any -> complaints.isEmpty())
                .map(capability -> capability.capability);
    }

    /** Null once a complaint says why there is none. */
    @Nullable
    Entity match(Demand demand, TypeDefinition relationship, Entity target, Consumer<String> complain) {
        Element assignment = demand.assignment();
        RequirementDefinition definition = demand.definition();
        TypeDefinition wanted = definition.node();
        if (wanted != null && !isA(target.type, wanted)) {
            complain.accept("requirement " + assignment.name() + " needs a " + wanted + ", but " + target + " is a "
                    + target.type + "; choose another target");
            return null;
        }
        // Section 8.5.2. Simple Profile models commonly give a dependency any relationship that they like.
        if (assignment.isTosca2()
                && definition.relationship() != null
                && definition.capability().isTosca2()
                && !relationship.isA(definition.relationship())) {
            assignment
                    .key()
                    .problem("requirement " + assignment.name() + " needs a " + definition.relationship() + ", but "
                            + relationship + " does not derive from it; use a type that does");
        }
        Element chosen = assignment.get("capability");
        Element defined = definition.capability();
        boolean definedByName = scope.types.lookUp(
                        Family.CAPABILITY, defined.source(), defined.scalar().text())
                == null;
        // For the same reason, a capability that such a model picks is not held to the definition.
        List<Entity> offered = target.capabilities.values().stream()
                .filter(capability -> answersTo(
                        capability,
                        chosen,
                        target.capabilities.containsKey(chosen.scalar().text())))
                .filter(capability ->
                        (chosen.exists() && !defined.isTosca2()) || answersTo(capability, defined, definedByName))
                .toList();
        if (offered.isEmpty()) {
            String needed = Stream.of(chosen, definition.capability())
                    .filter(Element::exists)
                    .map(Element::text)
                    .distinct()
                    .collect(joining(" of type "));
            complain.accept(target + " has no capability " + needed + " for requirement " + assignment.name()
                    + "; choose another target, or add the capability to its type");
            return null;
        }
        Entity capability = offered.stream()
                .filter(each -> canEndAt(relationship, each, target))
                .findFirst()
                .orElse(offered.get(0));
        if (!canEndAt(relationship, capability, target)
                && definition.capability().isTosca2()) {
            complain.accept(
                    relationship + " cannot end at " + capability + "; use a capability that it lists as valid");
        }
        TypeDefinition source = demand.source().type;
        check(relationship.inherited("valid_target_node_types"), target.type, Family.NODE, complain);
        check(relationship.inherited("valid_source_node_types"), source, Family.NODE, complain);
        // A target outside this template was held to these when the substituted node was linked to it.
        if (target.scope.equals(scope)) {
            CapabilityDefinition offer = definitionOf(target, capability);
            check(offer.inherited("valid_source_node_types"), source, Family.NODE, complain);
            check(offer.inherited("valid_source_types"), source, Family.NODE, complain);
            check(offer.inherited("valid_relationship_types"), relationship, Family.RELATIONSHIP, complain);
        }
        return capability;
    }

    /** How many relationships may end at a capability (Simple Profile 1.3 sections 3.7.2 and 3.8.1). */
    static long most(Entity node, Entity capability) {
        return Math.min(
                definitionOf(node, capability).most(),
                Occurrences.assigned(capability.at(), Occurrences.ANY).most());
    }

    static boolean hasRoom(Entity node, Entity capability) {
        return capability.incoming.size() < most(node, capability);
    }

    /** Section 8.3. */
    static boolean isOpenWithin(Entity capability) {
        return Directive.reachOf(capability.at()).contains(Directive.INTERNAL);
    }

    /** Complains unless the type is one of a list, or derives from one. An empty list allows all. */
    void check(Element list, TypeDefinition type, Family family, Consumer<String> complain) {
        if (!allows(list, type, family)) {
            complain.accept(type + " is not among the " + list.name() + " at " + list.position() + "; "
                    + Problems.choices(list.items().stream().map(Element::text).toList()));
        }
    }

    private static CapabilityDefinition definitionOf(Entity node, Entity capability) {
        return requireNonNull(node.features.capabilities().get(capability.capability));
    }

    private boolean canEndAt(TypeDefinition relationship, Entity capability, Entity target) {
        Element simple = relationship.inherited("valid_target_types");
        return allows(relationship.inherited("valid_capability_types"), capability.type, Family.CAPABILITY)
                && (allows(simple, capability.type, Family.CAPABILITY) || allows(simple, target.type, Family.NODE));
    }

    private boolean answersTo(Entity capability, Element named, boolean byName) {
        return !named.exists()
                || (byName
                        ? capability.capability.equals(named.scalar().text())
                        : isA(capability.type, named, Family.CAPABILITY));
    }

    private boolean allows(Element list, TypeDefinition type, Family family) {
        return list.items().isEmpty() || list.items().stream().anyMatch(named -> isA(type, named, family));
    }

    private boolean isA(TypeDefinition type, Element named, Family family) {
        TypeDefinition wanted =
                scope.types.lookUp(family, named.source(), named.scalar().text());
        return wanted != null && isA(type, wanted);
    }

    /** A substituting template reads its types for itself, so those of the nodes around it are known by name only. */
    private boolean isA(TypeDefinition type, TypeDefinition wanted) {
        return type.isA(wanted)
                || (scope.outer != null
                        && Names.distance(type.type(), wanted.type().name()) >= 0);
    }
}
