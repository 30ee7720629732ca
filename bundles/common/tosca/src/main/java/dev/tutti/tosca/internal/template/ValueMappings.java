package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.Features;
import dev.tutti.tosca.internal.types.Primitive;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.RequirementDefinition;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How values pass between a substituted node and the template that takes its place (TOSCA 2.0 sections 15.2 and 15.3;
 * Simple Profile 1.3 sections 3.8.8 and 3.8.9).
 *
 * @param fixed the values that properties must have for the template to fit, which is deprecated
 */
record ValueMappings(List<Flow> inputs, List<Flow> outputs, Map<String, Element> fixed) {
    /**
     * One mapping.
     *
     * @param path from the substituted node to its property or attribute
     * @param parameter the input or output; for an attribute, it may instead be a path within the template
     */
    record Flow(List<Value> path, List<String> parameter, Element at) {}

    static ValueMappings of(Element template, TypeDefinition type, Types types) {
        Element section = template.get("substitution_mappings");
        Element inputs = template.get("inputs");
        Element outputs = template.get("outputs");
        var mappings = new ValueMappings(new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>());
        for (Element entry : section.get("properties").entries()) {
            Schema schema = schemaOf(entry, type, false, types);
            Element named = entry.has("get_input")
                    ? entry.get("get_input")
                    : entry.has("mapping") ? entry.get("mapping") : entry;
            if (!entry.isTosca2() && !named.isList() && !inputs.has(named.text()) && !entry.has("get_input")) {
                mappings.fixed.put(entry.name(), entry.has("value") ? entry.get("value") : entry);
            } else if (!entry.isTosca2() && named.isList() && named.items().size() > 1) {
                entry.cannotRun("a property cannot be mapped to a node's, which is deprecated; map it to an input");
            } else if (schema != null) {
                add(entry, named, schema, inputs, mappings.inputs, types);
            }
        }
        for (Element entry : section.get("attributes").entries()) {
            Schema schema = schemaOf(entry, type, true, types);
            Element named = entry.isTosca2() ? entry : entry.getOrSelf("mapping");
            if (schema != null
                    && !entry.isTosca2()
                    && named.isList()
                    && named.items().size() > 1) {
                mappings.outputs.add(new Flow(
                        pathIn(entry), named.items().stream().map(Element::text).toList(), entry));
            } else if (schema != null) {
                add(entry, named, schema, outputs, mappings.outputs, types);
            }
        }
        if (section.isTosca2()) {
            mappings.checkAllAreFed(inputs, section, types);
        } else {
            // Before 1.2 there were no such mappings: names had to be the same (its section 2.10.3).
            byName(inputs, type.features().properties(), section.get("properties"), mappings.inputs);
            byName(outputs, type.features().attributes(), section.get("attributes"), mappings.outputs);
        }
        return mappings;
    }

    private void checkAllAreFed(Element declared, Element section, Types types) {
        Set<String> fed = section.get("properties").entries().stream()
                .map(entry -> single(entry).text())
                .collect(Collectors.toSet());
        for (Element input : declared.entries()) {
            Property definition = Property.define(null, input, Keynames.PARAMETER, types);
            if (definition.required() && !definition.value().exists() && !fed.contains(input.name())) {
                input.key()
                        .problem("no property is mapped to the required input " + input.name()
                                + "; map one, or give it a default");
            }
        }
    }

    private static void byName(Element parameters, Map<String, Property> defined, Element written, List<Flow> flows) {
        for (Element parameter : parameters.entries()) {
            List<String> name = List.of(parameter.name());
            if (defined.containsKey(parameter.name())
                    && !written.has(parameter.name())
                    && flows.stream().noneMatch(flow -> flow.parameter().equals(name))) {
                flows.add(new Flow(List.of(new Value.Text(parameter.name())), name, parameter.key()));
            }
        }
    }

    private static void add(
            Element entry, Element written, Schema schema, Element parameters, List<Flow> flows, Types types) {
        Element named = single(written);
        String name = Graph.nameIn(named);
        if (name == null
                || !Mappings.knows(
                        Mappings.namesIn(parameters),
                        name,
                        named,
                        "there is nothing among the " + parameters.name() + " called ")) {
            return;
        }
        List<Value> path = pathIn(entry);
        Schema other = Property.define(null, parameters.get(name), Keynames.PARAMETER, types)
                .schema();
        boolean all = path.size() == 4 && path.get(2).text().equals("ALL");
        boolean fits = all
                ? (other.kind() == Kind.LIST || other.kind() == Kind.ANY) && fit(schema, other.entries())
                : fit(schema, other);
        if (!fits) {
            named.problem(entry.name() + " is " + (all ? "a list of " : "of type ") + schema.type() + ", but " + name
                    + " is of type " + other.type() + "; give them the same type");
        }
        flows.add(new Flow(path, List.of(name), entry));
    }

    private static boolean fit(Schema one, Schema other) {
        TypeDefinition a = one.type();
        TypeDefinition b = other.type();
        return a == null
                || b == null
                || a.isA(b)
                || b.isA(a)
                || (one.primitive() != null
                        && one.primitive() == other.primitive()
                        && one.primitive() != Primitive.SCALAR);
    }

    private static Element single(Element named) {
        return (named.isList() && named.items().size() == 1) ? named.items().get(0) : named;
    }

    private static List<Value> pathIn(Element entry) {
        return entry.key().isList()
                ? entry.key().items().stream().map(Element::scalar).toList()
                : List.of(new Value.Text(entry.name()));
    }

    /** Of the value that a key names. Null once a problem says why there is none. */
    private static @Nullable Schema schemaOf(Element entry, TypeDefinition type, boolean attribute, Types types) {
        List<Value> path = pathIn(entry);
        Features features = ownerOf(path, entry.key(), type, types);
        if (features == null) {
            return null;
        }
        Map<String, Property> defined = new LinkedHashMap<>(features.properties());
        defined.putAll(attribute ? features.attributes() : Map.of());
        String name = path.get(path.size() - 1).text();
        return Mappings.knows(
                        defined.keySet(),
                        name,
                        entry.key(),
                        type + " has no " + (attribute ? "attribute " : "property "))
                ? requireNonNull(defined.get(name)).schema()
                : null;
    }

    private static @Nullable Features ownerOf(List<Value> path, Element at, TypeDefinition type, Types types) {
        Features node = type.features();
        String keyword = path.size() < 3 ? "" : path.get(0).text();
        String name = path.size() < 3 ? "" : path.get(1).text();
        boolean indexed = path.size() == 4
                && (path.get(2).text().equals("ALL")
                        || (path.get(2) instanceof Value.Whole index && index.value() >= 0));
        if (path.size() == 1) {
            return node;
        } else if (keyword.equals("CAPABILITY") && path.size() == 3) {
            return Mappings.knows(node.capabilities().keySet(), name, at, type + " has no capability ")
                    ? requireNonNull(node.capabilities().get(name)).features()
                    : null;
        } else if (!keyword.equals("RELATIONSHIP") || (path.size() != 3 && !indexed)) {
            at.problem(
                    "this key leads to no value; write a name, [CAPABILITY, capability, name] or [RELATIONSHIP, requirement, index, name]");
        } else if (Mappings.knows(node.requirements().keySet(), name, at, type + " has no requirement ")) {
            RequirementDefinition definition =
                    requireNonNull(node.requirements().get(name));
            if (definition.relationship() != null) {
                return definition.features(definition.relationship(), types);
            }
            at.problem("requirement " + name + " has no relationship type, and so no values; give it one");
        }
        return null;
    }
}
