package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Parts;
import dev.tutti.planner.unit.Terms;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Cuts out one agent's subgraph. Each other node that it refers to becomes a proxy, with no operations, no artifacts
 * and only the values that it reads, worked out so that nothing they were made from comes along.
 */
final class ReducedProxies {
    private final Topology model;
    private final ModelIndex index;
    private final Expansion expansion;
    private final Set<String> own;
    private final Set<String> proxies = new TreeSet<>();
    private final Map<String, Relationship> relationships = new HashMap<>();
    private final Map<String, Set<String>> capabilities = new HashMap<>();
    private final Map<Slot, Values> copied = new HashMap<>();
    private final Set<String> inputs = new TreeSet<>();
    private final Map<Slot, Parts> parts = new HashMap<>();
    private final Set<Slot> seen = new HashSet<>();
    private final Set<Slot> setHere = new LinkedHashSet<>();
    private final Map<Slot, Expression> foreign = new LinkedHashMap<>();
    private final Deque<Expression> pending = new ArrayDeque<>();

    ReducedProxies(ModelIndex index, Expansion expansion, Set<String> own) {
        this.model = index.topology();
        this.index = index;
        this.expansion = expansion;
        this.own = own;
    }

    /** The subgraph, less its policies. */
    Topology cut(Map<String, Parameter> outputs, Duties.Duty duty) {
        pending.addAll(duty.expressions());
        for (String name : own) {
            Node node = model.node(name);
            follow(node.values());
            node.capabilities().values().forEach(capability -> follow(capability.values()));
            follow(node.interfaces());
            for (Relationship each : index.relationshipsOf(name)) {
                if (own.contains(each.source()) || !operationsHere(each).isEmpty()) {
                    include(each);
                }
            }
        }
        outputs.values().forEach(output -> pending.add(output.value()));
        List.copyOf(setHere).forEach(this::include);
        while (!pending.isEmpty()) {
            pending.pop().references().forEach(this::include);
        }

        foreign.forEach(this::copy);
        Map<String, Node> nodes = new LinkedHashMap<>();
        own.forEach(name -> nodes.put(name, model.node(name)));
        proxies.forEach(name -> nodes.put(name, proxy(model.node(name))));
        Map<String, Relationship> kept = new LinkedHashMap<>();
        relationships.values().stream()
                .sorted(index.modelOrder())
                .forEach(each -> kept.put(each.name(), reduced(each)));
        Map<String, Parameter> unbound = new LinkedHashMap<>();
        inputs.forEach(name -> unbound.put(name, requireNonNull(model.inputs().get(name))));
        return new Topology(unbound, nodes, kept, Map.of(), List.of(), outputs, duty.workflows());
    }

    List<Slot> foreignValues() {
        return List.copyOf(foreign.keySet());
    }

    private void follow(Values values) {
        values.properties().values().forEach(property -> pending.add(property.value()));
        values.attributes().values().forEach(attribute -> pending.add(attribute.value()));
    }

    private void follow(Map<String, Interface> interfaces) {
        for (Interface each : interfaces.values()) {
            for (Operation operation : each.operations().values()) {
                pending.addAll(operation.inputs().values());
                setHere.addAll(operation.outputs().values());
            }
        }
    }

    private void include(Reference reference) {
        if (reference instanceof Reference.Read read) {
            parts.computeIfAbsent(read.slot(), any -> new Parts()).add(read.path());
            include(read.slot());
        } else if (reference instanceof Reference.Input input) {
            inputs.add(input.name());
        }
    }

    private void include(Slot slot) {
        if (!seen.add(slot)) {
            return;
        }
        String holder = slot.entity();
        if (slot.owner() == Slot.Owner.RELATIONSHIP) {
            include(model.relationship(slot.entity()));
            holder = model.relationship(slot.entity()).source();
        } else {
            include(holder, slot.capability());
        }
        if (!own.contains(holder)) {

            boolean arrivesLater = expansion.isDynamic(slot) && !setHere.contains(slot);
            Expression value = arrivesLater ? Value.NULL : expansion.valueOf(slot);
            pending.add(value);
            foreign.put(slot, value);
        }
    }

    private void copy(Slot slot, Expression value) {
        Values values = copied.computeIfAbsent(
                holderOf(slot.owner(), slot.entity(), slot.capability()),
                any -> new Values(new TreeMap<>(), new TreeMap<>()));
        Parameter original = model.parameter(slot);
        Parts read = setHere.contains(slot) ? null : parts.get(slot);
        (slot.attribute() ? values.attributes() : values.properties())
                .put(
                        slot.name(),
                        new Parameter(original.kind(), read == null ? value : read.of(value), original.position()));
    }

    /** Relationships that differ only by their place in the list come together, so that they keep their places. */
    private void include(Relationship wanted) {
        for (Relationship each : index.twinsOf(wanted)) {
            if (relationships.putIfAbsent(each.name(), each) == null) {
                include(each.source(), "");
                include(each.target(), each.capability());
                follow(operationsHere(each));
                if (own.contains(each.source())) {
                    follow(each.values());
                }
            }
        }
    }

    private void include(String node, String capability) {
        if (!own.contains(node)) {
            proxies.add(node);
            if (!capability.isEmpty()) {
                capabilities.computeIfAbsent(node, any -> new TreeSet<>()).add(capability);
            }
        }
    }

    private Map<String, Interface> operationsHere(Relationship relationship) {
        Map<String, Interface> here = new LinkedHashMap<>();
        relationship.interfaces().forEach((name, each) -> {
            Map<String, Operation> operations = new LinkedHashMap<>(each.operations());
            operations.keySet().removeIf(operation -> !own.contains(Placement.runnerOf(relationship, operation)));
            if (!operations.isEmpty()) {
                here.put(name, each.with(operations));
            }
        });
        return here;
    }

    private Node proxy(Node node) {
        Map<String, Capability> offered = new LinkedHashMap<>();
        for (String name : capabilities.getOrDefault(node.name(), Set.of())) {
            Type type = requireNonNull(node.capabilities().get(name)).type();
            offered.put(name, new Capability(type, copiedFrom(Slot.Owner.CAPABILITY, node.name(), name)));
        }
        Type type = Type.of("tutti.proxies." + node.name(), Terms.PROXY.name());
        Values values = copiedFrom(Slot.Owner.NODE, node.name(), "");
        return new Node(node.name(), type, values, offered, Map.of(), Map.of(), null, node.position());
    }

    private Relationship reduced(Relationship whole) {
        return new Relationship(
                whole.name(),
                whole.type(),
                whole.source(),
                whole.requirement(),
                whole.target(),
                whole.capability(),
                own.contains(whole.source()) ? whole.values() : copiedFrom(Slot.Owner.RELATIONSHIP, whole.name(), ""),
                operationsHere(whole),
                whole.position());
    }

    private Values copiedFrom(Slot.Owner owner, String entity, String capability) {
        return copied.getOrDefault(holderOf(owner, entity, capability), Values.NONE);
    }

    private static Slot holderOf(Slot.Owner owner, String entity, String capability) {
        return new Slot(owner, entity, capability, false, "");
    }
}
