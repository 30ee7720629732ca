package dev.tutti.planner.split;

import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Look-ups that let each subgraph be cut at a cost of its own size, not the model's. */
final class ModelIndex {
    private final Topology topology;
    private final Map<String, List<Relationship>> byEnd = new HashMap<>();
    private final Map<List<String>, List<Relationship>> twins = new HashMap<>();
    private final Map<String, Integer> places = new HashMap<>();

    ModelIndex(Topology topology) {
        this.topology = topology;
        for (Relationship each : topology.relationships().values()) {
            byEnd.computeIfAbsent(each.source(), any -> new ArrayList<>()).add(each);
            byEnd.computeIfAbsent(each.target(), any -> new ArrayList<>()).add(each);
            twins.computeIfAbsent(twinKey(each), any -> new ArrayList<>()).add(each);
            places.put(each.name(), places.size());
        }
    }

    Topology topology() {
        return topology;
    }

    List<Relationship> relationshipsOf(String node) {
        return byEnd.getOrDefault(node, List.of());
    }

    /** The node that a value belongs to. A relationship's are its source's. */
    String holderOf(Slot slot) {
        return slot.owner() == Slot.Owner.RELATIONSHIP
                ? topology.relationship(slot.entity()).source()
                : slot.entity();
    }

    /** All that belong to a node. */
    List<Slot> slotsOf(String name) {
        Node node = topology.node(name);
        List<Slot> slots = new ArrayList<>(slotsOf(Slot.Owner.NODE, name, "", node.values()));
        new TreeMap<>(node.capabilities())
                .forEach((capability, each) ->
                        slots.addAll(slotsOf(Slot.Owner.CAPABILITY, name, capability, each.values())));
        relationshipsOf(name).stream()
                .filter(each -> each.source().equals(name))
                .forEach(each -> slots.addAll(slotsOf(Slot.Owner.RELATIONSHIP, each.name(), "", each.values())));
        return slots;
    }

    private static List<Slot> slotsOf(Slot.Owner owner, String entity, String capability, Values values) {
        return Stream.concat(
                        values.properties().keySet().stream()
                                .sorted()
                                .map(name -> new Slot(owner, entity, capability, false, name)),
                        values.attributes().keySet().stream()
                                .sorted()
                                .map(name -> new Slot(owner, entity, capability, true, name)))
                .toList();
    }

    /** Those that fulfil the same requirement of the same source with the same target, this one among them. */
    List<Relationship> twinsOf(Relationship relationship) {
        return twins.getOrDefault(twinKey(relationship), List.of());
    }

    Comparator<Relationship> modelOrder() {
        return Comparator.comparing(relationship -> places.getOrDefault(relationship.name(), 0));
    }

    private static List<String> twinKey(Relationship relationship) {
        return List.of(relationship.source(), relationship.requirement(), relationship.target());
    }
}
