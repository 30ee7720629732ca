package dev.tutti.planner.split;

import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that some nodes refer to, as written.
 *
 * @param outputs the attributes that their operations set
 * @param relationships those that start at one of them, or have an operation that runs as one
 */
record Needs(List<Expression> expressions, List<Reference.Read> outputs, List<Relationship> relationships) {
    static Needs of(ModelIndex index, Set<String> nodes, List<Expression> more) {
        var needs = new Needs(new ArrayList<>(more), new ArrayList<>(), new ArrayList<>());
        for (String name : nodes) {
            Node node = index.topology().node(name);
            needs.add(node.values());
            node.capabilities().values().forEach(capability -> needs.add(capability.values()));
            needs.add(node.interfaces());
            for (Relationship each : index.relationshipsOf(name)) {
                Map<String, Interface> operations = operationsOf(each, Set.of(name));
                needs.add(operations);
                if (each.source().equals(name)) {
                    needs.add(each.values());
                }
                if (each.source().equals(name) || !operations.isEmpty()) {
                    needs.relationships.add(each);
                }
            }
        }
        return needs;
    }

    /** Those of a relationship that run as one of these nodes. */
    static Map<String, Interface> operationsOf(Relationship relationship, Set<String> runners) {
        Map<String, Interface> here = new LinkedHashMap<>();
        relationship.interfaces().forEach((name, each) -> {
            Map<String, Operation> operations = new LinkedHashMap<>(each.operations());
            operations.keySet().removeIf(operation -> !runners.contains(Placement.runnerOf(relationship, operation)));
            if (!operations.isEmpty()) {
                here.put(name, each.with(operations));
            }
        });
        return here;
    }

    /** An attribute that is set counts as read, since it comes with its first value. */
    List<Reference> references() {
        return Stream.<Reference>concat(
                        outputs.stream(), expressions.stream().flatMap(each -> each.references().stream()))
                .toList();
    }

    private void add(Values values) {
        values.properties().values().forEach(property -> expressions.add(property.value()));
        values.attributes().values().forEach(attribute -> expressions.add(attribute.value()));
    }

    private void add(Map<String, Interface> interfaces) {
        for (Interface each : interfaces.values()) {
            for (Operation operation : each.operations().values()) {
                expressions.addAll(operation.inputs().values());
                operation
                        .outputs()
                        .values()
                        .forEach(slot -> outputs.add(new Reference.Read(slot, List.of(), operation.position())));
            }
        }
    }
}
