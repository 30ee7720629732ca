package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.types.Features;
import dev.tutti.tosca.internal.types.Primitive;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.internal.values.Typing;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives properties and attributes their values (TOSCA 2.0 sections 9.4 and 9.6). */
final class Assignments {

    private Assignments() {}

    /** A required property that is missing is blamed on the owner, under its label. */
    static Map<String, Parameter> properties(
            TypeDefinition type,
            Features features,
            List<Element> templates,
            Typing typing,
            Element owner,
            Object label) {
        Map<String, Element> assigned = assigned(type, features.properties(), templates, "properties");
        Map<String, Parameter> properties = new LinkedHashMap<>();
        boolean selected =
                label instanceof Entity entity && entity.owner != Slot.Owner.RELATIONSHIP && entity.node().selected;
        features.properties().forEach((name, definition) -> {
            Element assignment = assigned.get(name);
            Parameter parameter = parameter(definition, assignment, typing, "property ");
            boolean nil = definition.schema().primitive() == Primitive.NIL
                    && (assignment != null || definition.value().exists());
            if (parameter.value() instanceof Value.Null && definition.required() && !nil && !selected) {
                (assignment != null ? assignment : owner)
                        .problem("the required property " + name + " of " + label + " has no value; give it one");
            }
            properties.put(name, parameter);
        });
        return Collections.unmodifiableMap(properties);
    }

    /** One property alone, which is defined. */
    static Expression property(Entity entity, String name, Typing typing) {
        Element assignment = assigned(entity.type, entity.features.properties(), entity.templates, "properties")
                .get(name);
        return parameter(requireNonNull(entity.features.properties().get(name)), assignment, typing, "property ")
                .value();
    }

    /** Checks the form of a template that nothing is made from. */
    static void checkUnused(Template template, TypeDefinition type, String label, Blueprint blueprint) {
        if (!template.isSelected()) {
            properties(
                    type,
                    type.features(),
                    template.layers(),
                    blueprint.typing(Resolver.UNBOUND),
                    template.own(),
                    label);
        }
        type.features().interfaces(template.layers(), blueprint.types());
    }

    /** Checks those of a group, which no function can read. */
    static void checkAttributes(Element group, TypeDefinition type, Typing typing) {
        Map<String, Property> definitions = type.features().attributes();
        Map<String, Element> assigned = assigned(type, definitions, List.of(group), "attributes");
        definitions.forEach((name, definition) -> parameter(definition, assigned.get(name), typing, "attribute "));
    }

    static Map<String, Parameter> attributes(Entity entity, Typing typing) {
        Map<String, Property> definitions = new LinkedHashMap<>(entity.features.properties());
        definitions.putAll(entity.features.attributes());
        Map<String, Element> assigned = assigned(entity.type, definitions, entity.templates, "attributes");
        Map<String, Parameter> attributes = new LinkedHashMap<>();
        definitions.forEach((name, definition) -> {
            Element assignment = assigned.get(name);
            if (assignment == null && !entity.features.attributes().containsKey(name)) {
                return;
            }
            Parameter parameter =
                    parameter(definition, assignment == null ? null : shortNotation(assignment), typing, "attribute ");
            if (assignment == null && !definition.value().exists()) {
                parameter = new Parameter(
                        parameter.kind(),
                        Names.initialValue(entity.name, name, parameter.kind()),
                        parameter.position());
            }
            attributes.put(name, parameter);
        });
        return attributes;
    }

    /** Simple Profile 1.3 section 3.6.13.2.2. */
    private static Element shortNotation(Element attribute) {
        boolean described = !attribute.isTosca2()
                && attribute.has("value")
                && attribute.has("description")
                && attribute.entries().size() == 2;
        return described ? attribute.get("value") : attribute;
    }

    private static Map<String, Element> assigned(
            TypeDefinition type, Map<String, Property> definitions, List<Element> templates, String section) {
        Map<String, Element> assigned = new HashMap<>();
        for (Element template : templates) {
            for (Element assignment : template.get(section).entries()) {
                assigned.put(assignment.name(), assignment);
                if (!definitions.containsKey(assignment.name())
                        && type.features().attributes().containsKey(assignment.name())) {
                    assignment
                            .key()
                            .problem(assignment.name() + " is an attribute of " + type
                                    + ", and so is read-only; remove this, or declare it under the type's properties");
                } else if (!definitions.containsKey(assignment.name())) {
                    assignment
                            .key()
                            .problem(assignment.name() + " is not among the " + section + " of " + type + "; "
                                    + Problems.choices(assignment.name(), definitions.keySet()));
                }
            }
        }
        return assigned;
    }

    private static Parameter parameter(Property definition, @Nullable Element assignment, Typing typing, String label) {
        Kind kind = definition.schema().kind();
        if (assignment != null) {
            definition.checkAssignable(assignment);
            return new Parameter(
                    kind, typing.value(definition, assignment, label + definition.name()), assignment.position());
        }
        Element preset = definition.value();
        Expression value =
                preset.exists() ? typing.value(definition, preset, "the default of " + definition.name()) : Value.NULL;
        return new Parameter(kind, value, preset.position());
    }
}
