package dev.tutti.tosca.model;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;

/** A service template. Every map keeps the order in which the model lists its entries. */
public record Topology(
        Map<String, Parameter> inputs,
        Map<String, Node> nodes,
        Map<String, Relationship> relationships,
        Map<String, Group> groups,
        List<Policy> policies,
        Map<String, Parameter> outputs,
        Map<String, Workflow> workflows) {
    public static final Topology NOTHING =
            new Topology(Map.of(), Map.of(), Map.of(), Map.of(), List.of(), Map.of(), Map.of());

    /** The same, with other nodes and relationships. */
    public Topology with(Map<String, Node> otherNodes, Map<String, Relationship> otherRelationships) {
        return new Topology(inputs, otherNodes, otherRelationships, groups, policies, outputs, workflows);
    }

    /** The property or attribute in a slot that this topology reads or writes. */
    public Parameter parameter(Slot slot) {
        Values values = switch (slot.owner()) {
            case NODE -> node(slot.entity()).values();
            case CAPABILITY ->
                requireNonNull(node(slot.entity()).capabilities().get(slot.capability()))
                        .values();
            case RELATIONSHIP -> relationship(slot.entity()).values();
        };
        return requireNonNull((slot.attribute() ? values.attributes() : values.properties()).get(slot.name()));
    }

    public Node node(String name) {
        return requireNonNull(nodes.get(name), name);
    }

    public Relationship relationship(String name) {
        return requireNonNull(relationships.get(name), name);
    }
}
