package dev.tutti.tosca.internal.types;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import java.util.List;
import java.util.Map;

/** All that a type defines or inherits. */
public record Features(
        Map<String, Property> properties,
        Map<String, Property> attributes,
        Map<String, CapabilityDefinition> capabilities,
        Map<String, RequirementDefinition> requirements,
        Map<String, InterfaceDefinition> interfaces,
        Map<String, Element> artifacts) {
    static final Features NONE = new Features(Map.of(), Map.of(), Map.of(), Map.of(), Map.of(), Map.of());

    Features refine(Family family, Element body, Types types) {
        Element node = family == Family.NODE ? body : Element.nothing(body.source());
        Element active = family == Family.RELATIONSHIP ? body : node;
        return new Features(
                Layers.over(
                        properties,
                        body.get("properties").entries(),
                        (old, each) -> Property.define(old, each, Keynames.PROPERTY, types)),
                Layers.over(
                        attributes,
                        body.get("attributes").entries(),
                        (old, each) -> Property.define(old, each, Keynames.ATTRIBUTE, types)),
                Layers.over(
                        capabilities,
                        node.get("capabilities").entries(),
                        (old, each) -> CapabilityDefinition.define(old, each, types)),
                Layers.over(
                        requirements,
                        node.get("requirements").namedItems(),
                        (old, each) -> RequirementDefinition.define(old, each, types)),
                Layers.over(
                        interfaces,
                        active.get("interfaces").entries(),
                        (old, each) -> InterfaceDefinition.define(old, each, interfaces.keySet(), false, types)),
                Layers.over(artifacts, node.get("artifacts").entries(), (old, each) -> each));
    }

    /** A type's features, as a capability or requirement definition refines them. */
    static Features refined(Family family, TypeDefinition type, List<Element> refinements, Types types) {
        Features features = type.features();
        for (Element refinement : refinements) {
            if (family == Family.CAPABILITY && refinement.isTosca2()) {
                // Section 8.2: a capability definition adds nothing to its type.
                checkKnown(refinement.get("properties"), features.properties, type);
                checkKnown(refinement.get("attributes"), features.attributes, type);
            }
            features = features.refine(family, refinement, types);
        }
        return features;
    }

    /** The interfaces, with a template's assignments laid over them. */
    public Map<String, InterfaceDefinition> interfaces(List<Element> templates, Types types) {
        Map<String, InterfaceDefinition> assigned = interfaces;
        for (Element template : templates) {
            assigned = Layers.over(
                    assigned,
                    template.get("interfaces").entries(),
                    (old, each) -> types.assigned(old, each, interfaces.keySet()));
        }
        return assigned;
    }

    /** The artifacts, with a template's own laid over them. */
    public Map<String, Element> artifacts(Element template) {
        return Layers.over(artifacts, template.get("artifacts").entries(), (old, each) -> each);
    }

    private static void checkKnown(Element section, Map<String, Property> defined, TypeDefinition type) {
        section.entries().stream()
                .filter(each -> !defined.containsKey(each.name()))
                .forEach(each -> each.key()
                        .problem(each.name() + " is not among the " + section.name() + " of " + type + "; "
                                + Problems.choices(each.name(), defined.keySet())));
    }
}
