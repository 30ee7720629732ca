package dev.tutti.tosca.internal.types;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An interface, as its type, the entity's types and then a template have it (TOSCA 2.0 sections 11.1 to 11.3).
 *
 * @param refinements kept, to be applied again if a later one narrows the interface's type
 */
public record InterfaceDefinition(
        TypeDefinition type,
        List<Element> refinements,
        Map<String, Property> inputs,
        Map<String, OperationDefinition> operations,
        Map<String, OperationDefinition> notifications) {

    /** Its operations and its notifications. */
    public Map<String, OperationDefinition> members() {
        if (notifications.isEmpty()) {
            return operations;
        }
        Map<String, OperationDefinition> all = new LinkedHashMap<>(notifications);
        all.putAll(operations);
        return all;
    }

    static InterfaceDefinition declare(TypeDefinition type, @Nullable InterfaceDefinition parent, Types types) {
        Element body = type.body();
        Map<String, Property> inputs = parent == null ? Map.of() : parent.inputs;
        List<Element> declared = operationsIn(body, Keynames.INTERFACE_TYPE);
        if (body.isTosca2()) {
            // Section 11.1: a type says what there is, and leaves the how to nodes and relationships.
            body.get("inputs").entries().stream().filter(Element::isScalar).forEach(Element::entries);
            Stream.concat(declared.stream(), body.get("notifications").entries().stream())
                    .forEach(InterfaceDefinition::checkAbstract);
        }
        Map<String, OperationDefinition> operations = Layers.over(
                parent == null ? Map.of() : parent.operations,
                declared,
                (old, each) -> old != null ? old : new OperationDefinition(List.of(), inputs, Map.of()));
        Map<String, OperationDefinition> notifications = Layers.over(
                parent == null ? Map.of() : parent.notifications,
                body.get("notifications").entries(),
                (old, each) -> old != null ? old : new OperationDefinition(List.of(), Map.of(), Map.of()));
        return new InterfaceDefinition(type, List.of(), inputs, operations, notifications)
                .apply(body, declared, false, types);
    }

    /** Sections 11.4 and 11.6. */
    private static void checkAbstract(Element operation) {
        if (operation.isScalar() || operation.has("implementation")) {
            operation.problem(
                    "an interface type cannot implement an operation; move the implementation to a node or relationship type");
        }
        operation.get("outputs").entries().stream()
                .filter(output -> output.isList() || output.has("mapping"))
                .forEach(output -> output.problem(
                        "an interface type cannot map an output; move the mapping to a node or relationship type"));
    }

    static @Nullable InterfaceDefinition define(
            @Nullable InterfaceDefinition inherited,
            Element definition,
            Set<String> others,
            boolean template,
            Types types) {
        TypeDefinition type = inherited == null ? null : inherited.type;
        if (type == null && !definition.has("type")) {
            // An interface may go by the name of its type, as Standard does on a relationship.
            type = types.lookUp(Family.INTERFACE, definition.source(), definition.name());
            if (type == null
                    && template
                    && definition.isTosca2()
                    && definition.has("inputs")
                    && definition.entries().size() == 1) {
                // As in the example of section 10.2.1.2. With no operations, nothing is lost.
                return null;
            } else if (type == null) {
                definition
                        .key()
                        .problem("no interface " + definition.name() + " is inherited; "
                                + Problems.nearestOr(definition.name(), others, "correct the name, or give it a type"));
                return null;
            }
        }
        type = types.narrow(Family.INTERFACE, definition.get("type"), type);
        if (type == null) {
            return null;
        }
        InterfaceDefinition base = (inherited != null && inherited.type.equals(type)) ? inherited : type.operations();
        if (inherited != null && !inherited.type.equals(type)) {
            for (Element refinement : inherited.refinements) {
                base = base.refine(refinement, false, types);
            }
        }
        return base.refine(definition, template, types);
    }

    private InterfaceDefinition refine(Element layer, boolean template, Types types) {
        return new InterfaceDefinition(
                        type, Layers.plus(refinements, List.of(layer)), inputs, operations, notifications)
                .apply(layer, operationsIn(layer, Keynames.INTERFACE), template, types);
    }

    private InterfaceDefinition apply(Element layer, List<Element> written, boolean template, Types types) {
        Map<String, OperationDefinition> refined = new LinkedHashMap<>(operations);
        Element shared = layer.get("inputs");
        if (shared.exists()) {
            refined.replaceAll((name, operation) -> operation.withInputs(shared, template, types));
        }
        for (Element operation : written) {
            if (refined.computeIfPresent(operation.name(), (name, old) -> old.refine(operation, template, types))
                    == null) {
                operation
                        .key()
                        .problem(type + " has no operation " + operation.name() + "; "
                                + Problems.choices(operation.name(), operations.keySet()));
            }
        }
        Map<String, OperationDefinition> events =
                Layers.over(notifications, layer.get("notifications").entries(), (old, each) -> {
                    if (old == null) {
                        each.key()
                                .problem(type + " has no notification " + each.name() + "; "
                                        + Problems.choices(each.name(), notifications.keySet()));
                    } else if (operations.containsKey(each.name())) {
                        each.key().cannotRun(type + " has an operation of this name too; rename one");
                    }
                    return old == null ? null : old.refine(each, template, types);
                });
        return new InterfaceDefinition(
                type, refinements, OperationDefinition.inputs(inputs, shared, template, types), refined, events);
    }

    /** Before Simple Profile 1.3, operations stood beside the keynames (its section 3.6.20.2). */
    private static List<Element> operationsIn(Element layer, Keynames keynames) {
        List<Element> operations = new ArrayList<>(layer.get("operations").entries());
        for (Element entry : layer.entries()) {
            if (layer.isTosca2() || keynames.knows(entry)) {
                keynames.checkEntry(entry);
            } else {
                operations.add(entry);
            }
        }
        return operations;
    }
}
