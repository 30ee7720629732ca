package dev.tutti.tosca.internal.types;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.yaml.Element;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A requirement of a node type (TOSCA 2.0 section 8.4; Simple Profile 1.3 section 3.7.3).
 *
 * @param capability names a capability type, or a capability of the target; it need not exist
 * @param refinements of the relationship's type
 * @param filters its own node filter, and those that it inherits
 * @param range how often it may be assigned
 */
public record RequirementDefinition(
        Element capability,
        @Nullable TypeDefinition node,
        @Nullable TypeDefinition relationship,
        List<Element> refinements,
        List<Element> filters,
        Occurrences range) {

    static RequirementDefinition define(@Nullable RequirementDefinition inherited, Element definition, Types types) {
        Keynames.REQUIREMENT_DEFINITION.checkIfLong(definition);
        Element capability = definition.getOrSelf("capability");
        RequirementDefinition base = inherited != null
                ? inherited
                : new RequirementDefinition(capability, null, null, List.of(), List.of(), Occurrences.ANY);
        // Not held to the inherited types: it is common to host a SoftwareComponent on something else than a Compute.
        TypeDefinition node = definition.has("node") ? types.find(Family.NODE, definition.get("node")) : base.node;
        if (capability.exists() && node == null && !definition.has("node")) {
            types.find(Family.CAPABILITY, capability);
        }
        Element relationship = definition.get("relationship");
        Keynames.RELATIONSHIP.checkIfLong(relationship);
        Element named = relationship.getOrSelf("type");
        return new RequirementDefinition(
                capability.exists() ? capability : base.capability,
                node,
                named.exists() ? types.find(Family.RELATIONSHIP, named) : base.relationship,
                relationship.isMap() ? Layers.plus(base.refinements, List.of(relationship)) : base.refinements,
                definition.has("node_filter")
                        ? Layers.plus(base.filters, List.of(definition.get("node_filter")))
                        : base.filters,
                Occurrences.defined(definition, base.range));
    }

    /** The features of a relationship of some type that fulfils this requirement. */
    public Features features(TypeDefinition type, Types types) {
        return Features.refined(Family.RELATIONSHIP, type, refinements, types);
    }
}
