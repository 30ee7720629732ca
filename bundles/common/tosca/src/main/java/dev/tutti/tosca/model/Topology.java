package dev.tutti.tosca.model;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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

    /** The same, with other nodes and groups. */
    public Topology regrouped(Map<String, Node> otherNodes, Map<String, Group> otherGroups) {
        return new Topology(inputs, otherNodes, relationships, otherGroups, policies, outputs, workflows);
    }

    /** The property or attribute in a slot that this topology reads or writes. */
    public Parameter parameter(Slot slot) {
        return requireNonNull(find(slot));
    }

    /** The same for any slot; null if there is none. */
    public @Nullable Parameter find(Slot slot) {
        Values values = valuesOf(slot);
        return values == null ? null : (slot.attribute() ? values.attributes() : values.properties()).get(slot.name());
    }

    private @Nullable Values valuesOf(Slot slot) {
        if (slot.owner() == Slot.Owner.RELATIONSHIP) {
            Relationship relationship = relationships.get(slot.entity());
            return relationship == null ? null : relationship.values();
        }
        Node node = nodes.get(slot.entity());
        if (node == null || slot.owner() == Slot.Owner.NODE) {
            return node == null ? null : node.values();
        }
        Capability capability = node.capabilities().get(slot.capability());
        return capability == null ? null : capability.values();
    }

    public Node node(String name) {
        return requireNonNull(nodes.get(name), name);
    }

    public Relationship relationship(String name) {
        return requireNonNull(relationships.get(name), name);
    }
}
