package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.types.CapabilityDefinition;
import dev.tutti.tosca.internal.types.RequirementDefinition;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks the capability that fulfils a requirement, and holds the pair to what their types allow (TOSCA 2.0 section 8). */
record Matching(Types types) {
    /** Null once a problem says why there is none. */
    @Nullable
    Entity match(
            Entity source,
            Element assignment,
            RequirementDefinition definition,
            TypeDefinition relationship,
            Entity target) {
        Element at = assignment.key();
        TypeDefinition wanted = definition.node();
        if (wanted != null && !target.type.isA(wanted)) {
            at.problem("requirement " + assignment.name() + " needs a " + wanted + ", but " + target + " is a "
                    + target.type + "; choose another target");
            return null;
        }
        // Section 8.5.2. Simple Profile models commonly give a dependency any relationship that they like.
        if (assignment.isTosca2()
                && definition.relationship() != null
                && definition.capability().isTosca2()
                && !relationship.isA(definition.relationship())) {
            at.problem("requirement " + assignment.name() + " needs a " + definition.relationship() + ", but "
                    + relationship + " does not derive from it; use a type that does");
        }
        Element chosen = assignment.get("capability");
        Element defined = definition.capability();
        boolean definedByName = types.lookUp(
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
            at.problem(target + " has no capability " + needed + " for requirement " + assignment.name()
                    + "; choose another target, or add the capability to its type");
            return null;
        }
        Entity capability = offered.stream()
                .filter(each -> canEndAt(relationship, each, target))
                .findFirst()
                .orElse(offered.get(0));
        if (!canEndAt(relationship, capability, target)
                && definition.capability().isTosca2()) {
            at.problem(relationship + " cannot end at " + capability + "; use a capability that it lists as valid");
        }
        CapabilityDefinition offer =
                requireNonNull(target.features.capabilities().get(capability.capability));
        check(relationship.inherited("valid_target_node_types"), target.type, at, Family.NODE);
        check(relationship.inherited("valid_source_node_types"), source.type, at, Family.NODE);
        check(offer.inherited("valid_source_node_types"), source.type, at, Family.NODE);
        check(offer.inherited("valid_source_types"), source.type, at, Family.NODE);
        check(offer.inherited("valid_relationship_types"), relationship, at, Family.RELATIONSHIP);
        if (capability.incoming.size() >= offer.most()) {
            at.problem(capability + " takes at most " + offer.most() + " relationships; choose another target");
        }
        return capability;
    }

    /** Records a problem unless the type is one of a list, or derives from one. An empty list allows all. */
    void check(Element list, TypeDefinition type, Element at, Family family) {
        if (!allows(list, type, family)) {
            at.problem(type + " is not among the " + list.name() + " at " + list.position() + "; "
                    + Problems.choices(list.items().stream().map(Element::text).toList()));
        }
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
                types.lookUp(family, named.source(), named.scalar().text());
        return wanted != null && type.isA(wanted);
    }
}
