package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Parts;
import dev.tutti.planner.unit.Terms;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Cuts some nodes out of a model, whole. Each other node that they refer to becomes a proxy, with no operations, no
 * artifacts and only the values that are read, worked out so that nothing they were made from comes along.
 */
final class Cut {
    private final Topology model;
    private final ModelIndex index;
    private final Function<Slot, Expression> worth;
    private final Set<String> whole;
    private final Set<String> proxies = new TreeSet<>();
    private final Map<String, Relationship> relationships = new HashMap<>();
    private final Map<String, Set<String>> capabilities = new HashMap<>();
    private final Set<String> inputs = new TreeSet<>();
    private final Map<Slot, Parts> parts = new HashMap<>();
    private final Map<Slot, Expression> foreign = new LinkedHashMap<>();

    /** {@code worth} gives what a proxy holds in a slot. */
    Cut(ModelIndex index, Set<String> whole, Needs needs, Function<Slot, Expression> worth) {
        this.model = index.topology();
        this.index = index;
        this.whole = whole;
        this.worth = worth;
        needs.relationships().forEach(this::include);
        follow(needs.references());
    }

    Set<String> proxies() {
        return proxies;
    }

    /** Takes in these nodes with all their properties, and returns the references that would have done the same. */
    List<Reference.Read> widen(Collection<String> nodes, Position position) {
        List<Reference.Read> copied = new ArrayList<>();
        for (String node : List.copyOf(nodes)) {
            include(node, "");
            Set<String> offered = capabilities.getOrDefault(node, Set.of());
            index.slotsOf(node).stream()
                    .filter(slot ->
                            !slot.attribute() && !model.parameter(slot).value().equals(Value.NULL))
                    .filter(slot -> whole.contains(node)
                            || slot.owner() == Slot.Owner.NODE
                            || offered.contains(slot.capability()))
                    .forEach(slot -> copied.add(new Reference.Read(slot, List.of(), position)));
        }
        follow(copied);
        return copied;
    }

    private void follow(List<? extends Reference> references) {
        Deque<Reference> pending = new ArrayDeque<>(references);
        while (!pending.isEmpty()) {
            Reference reference = pending.pop();
            if (reference instanceof Reference.Input input) {
                inputs.add(input.name());
            } else if (reference instanceof Reference.Read read && !whole.contains(index.holderOf(read.slot()))) {
                Slot slot = read.slot();
                if (parts.computeIfAbsent(slot, any -> new Parts()).paths().add(read.path())) {
                    include(slot);
                    pending.addAll(Reading.partOf(foreign.computeIfAbsent(slot, this::copyOf), read.path())
                            .references());
                }
            }
        }
    }

    /** The place of an artifact means nothing without the artifact. */
    private Expression copyOf(Slot slot) {
        Expression value = worth.apply(slot);
        return value.references().stream().anyMatch(Reference.ArtifactFile.class::isInstance) ? Value.NULL : value;
    }

    private void include(Slot slot) {
        if (slot.owner() == Slot.Owner.RELATIONSHIP) {
            include(model.relationship(slot.entity()));
        } else {
            include(slot.entity(), slot.capability());
        }
    }

    /** Relationships that differ only by their place in the list come together, so that they keep their places. */
    private void include(Relationship wanted) {
        for (Relationship each : index.twinsOf(wanted)) {
            if (relationships.putIfAbsent(each.name(), each) == null) {
                include(each.source(), "");
                include(each.target(), each.capability());
            }
        }
    }

    private void include(String node, String capability) {
        if (!whole.contains(node)) {
            proxies.add(node);
            if (!capability.isEmpty()) {
                capabilities.computeIfAbsent(node, any -> new TreeSet<>()).add(capability);
            }
        }
    }

    /** The values that the proxies need, in the parts that are read. */
    Map<Slot, Parameter> copies() {
        Map<Slot, Parameter> copies = new LinkedHashMap<>();
        foreign.forEach((slot, value) -> {
            Parameter original = model.parameter(slot);
            copies.put(
                    slot,
                    new Parameter(
                            original.kind(), requireNonNull(parts.get(slot)).of(value), original.position()));
        });
        return copies;
    }

    /** The nodes, relationships and inputs, with these values on the proxies. */
    Topology topology(Map<Slot, Parameter> copies) {
        Map<Slot, Values> values = new HashMap<>();
        copies.forEach((slot, copy) -> {
            Values held = values.computeIfAbsent(
                    place(slot.owner(), slot.entity(), slot.capability()),
                    any -> new Values(new TreeMap<>(), new TreeMap<>()));
            (slot.attribute() ? held.attributes() : held.properties()).put(slot.name(), copy);
        });
        Function<Slot, Values> copied = place -> values.getOrDefault(place, Values.NONE);
        Map<String, Node> nodes = new LinkedHashMap<>();
        whole.forEach(name -> nodes.put(name, model.node(name)));
        proxies.forEach(name -> nodes.put(name, proxy(model.node(name), copied)));
        Map<String, Relationship> kept = new LinkedHashMap<>();
        relationships.values().stream()
                .sorted(index.modelOrder())
                .forEach(each -> kept.put(each.name(), reduced(each, copied)));
        Map<String, Parameter> unbound = new LinkedHashMap<>();
        inputs.forEach(name -> unbound.put(name, requireNonNull(model.inputs().get(name))));
        return new Topology(unbound, nodes, kept, Map.of(), List.of(), Map.of(), Map.of());
    }

    private Node proxy(Node node, Function<Slot, Values> copied) {
        Map<String, Capability> offered = new LinkedHashMap<>();
        for (String name : capabilities.getOrDefault(node.name(), Set.of())) {
            Type type = requireNonNull(node.capabilities().get(name)).type();
            offered.put(name, new Capability(type, copied.apply(place(Slot.Owner.CAPABILITY, node.name(), name))));
        }
        Values values = copied.apply(place(Slot.Owner.NODE, node.name(), ""));
        return new Node(
                node.name(), proxyType(node.name()), values, offered, Map.of(), Map.of(), null, node.position());
    }

    static Type proxyType(String node) {
        return Type.of("tutti.proxies." + node, Terms.PROXY.name());
    }

    private Relationship reduced(Relationship each, Function<Slot, Values> copied) {
        return new Relationship(
                each.name(),
                each.type(),
                each.source(),
                each.requirement(),
                each.target(),
                each.capability(),
                whole.contains(each.source())
                        ? each.values()
                        : copied.apply(place(Slot.Owner.RELATIONSHIP, each.name(), "")),
                Needs.operationsOf(each, whole),
                each.position());
    }

    private static Slot place(Slot.Owner owner, String entity, String capability) {
        return new Slot(owner, entity, capability, false, "");
    }
}
