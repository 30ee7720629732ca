package dev.tutti.tosca.internal.types;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.yaml.Element;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A capability of a node type (TOSCA 2.0 section 8.2).
 *
 * @param refinements kept, to be applied again if a derived node type narrows the capability's type
 * @param most how many relationships may end here
 */
public record CapabilityDefinition(TypeDefinition type, List<Element> refinements, Features features, long most) {
    static @Nullable CapabilityDefinition define(
            @Nullable CapabilityDefinition inherited, Element definition, Types types) {
        Keynames.CAPABILITY_DEFINITION.checkIfLong(definition);
        TypeDefinition type = types.narrow(
                Family.CAPABILITY, definition.getOrSelf("type"), inherited == null ? null : inherited.type);
        if (type == null) {
            return null;
        }
        List<Element> refinements =
                Layers.plus(inherited == null ? List.of() : inherited.refinements, List.of(definition));
        return new CapabilityDefinition(
                type,
                refinements,
                Features.refined(Family.CAPABILITY, type, refinements, types),
                Occurrences.defined(
                                definition, inherited == null ? Occurrences.ANY : new Occurrences(0, inherited.most))
                        .most());
    }

    /** A key's value in the last refinement that has it, or else in the type. */
    public Element inherited(String key) {
        Element found = type.inherited(key);
        for (Element refinement : refinements) {
            found = refinement.has(key) ? refinement.get(key) : found;
        }
        return found;
    }
}
