package dev.tutti.planner.split;

import dev.tutti.planner.unit.Aliases;
import dev.tutti.planner.unit.Exchange;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Terms;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Trigger;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Values;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts aliases in the place of some proxies' names, and drops what they would tell of their nodes' types. */
final class Veil {
    private static final String READY = "ready";
    private static final Type CAPABILITY = Type.of("tutti.capabilities.Proxy");

    private final Topology part;
    private final Set<String> hidden;

    Veil(Topology part, Set<String> hidden) {
        this.part = part;
        this.hidden = hidden;
    }

    Topology topology() {
        if (hidden.isEmpty()) {
            return part;
        }
        Map<String, Node> nodes = new LinkedHashMap<>();
        // Their order would tell something of their names.
        part.nodes().values().stream()
                .sorted(Comparator.comparing(node -> hidden.contains(node.name()) ? node(node.name()) : ""))
                .forEach(node -> nodes.put(node(node.name()), of(node)));
        Map<String, Relationship> relationships = new LinkedHashMap<>();
        part.relationships().forEach((name, each) -> relationships.put(relationship(name), of(each)));
        Map<String, String> workflowNames = new HashMap<>();
        List<Policy> policies = part.policies().stream()
                .map(policy -> of(policy, workflowNames))
                .toList();
        Map<String, Workflow> workflows = new TreeMap<>();
        part.workflows().forEach((name, each) -> workflows.put(workflowNames.getOrDefault(name, name), of(each)));
        return new Topology(part.inputs(), nodes, relationships, part.groups(), policies, part.outputs(), workflows);
    }

    Terms of(Terms terms) {
        Map<String, String> links = new HashMap<>();
        for (String name : part.relationships().keySet()) {
            Stream.of("", Unit.ABOUT_SOURCE, Unit.ABOUT_TARGET)
                    .forEach(end -> links.put(name + end, relationship(name) + end));
        }
        return new Terms(
                terms.own(),
                sorted(terms.cyclic(), this::relationship),
                sorted(terms.entangled(), unit -> links.getOrDefault(unit, unit)),
                terms.digests(),
                mapped(terms.exchanges(), this::of));
    }

    /** The ids of just the nodes in this part. */
    Map<String, String> idsIn(Lineage lineage) {
        Map<String, String> ids = new TreeMap<>();
        part.nodes().keySet().stream()
                .filter(lineage.ids()::containsKey)
                .forEach(name -> ids.put(
                        node(name), hidden.contains(name) ? Aliases.ofId(lineage.idOf(name)) : lineage.idOf(name)));
        return ids;
    }

    private Exchange of(Exchange plain) {
        var veiled = Exchange.empty();
        plain.awaits().forEach(name -> veiled.awaits().add(node(name)));
        plain.reads().forEach(slot -> veiled.reads().add(of(slot)));
        veiled.announces().addAll(plain.announces());
        plain.releases().forEach((slot, parts) -> veiled.releases().put(of(slot), parts));
        veiled.sends().putAll(plain.sends());
        return veiled;
    }

    private String node(String name) {
        return hidden.contains(name) ? Aliases.of(name) : name;
    }

    /** A relationship is named after its source, and one that a workflow's order has made also after its target. */
    private String relationship(String name) {
        Relationship each = part.relationship(name);
        boolean tells = hidden.contains(each.source())
                || (hidden.contains(each.target()) && name.endsWith(" " + each.target()));
        return tells ? node(each.source()) + "." + each.requirement() + " " + Aliases.of(name) : name;
    }

    private Node of(Node node) {
        boolean hide = hidden.contains(node.name());
        Map<String, Capability> capabilities =
                mapped(node.capabilities(), each -> new Capability(hide ? CAPABILITY : each.type(), of(each.values())));
        if (hide) {
            capabilities.values().removeIf(each -> each.values().equals(Values.NONE));
            capabilities.putIfAbsent(READY, new Capability(CAPABILITY, Values.NONE));
        }
        return new Node(
                node(node.name()),
                hide ? Cut.proxyType(node(node.name())) : node.type(),
                of(node.values()),
                capabilities,
                mapped(node.interfaces(), this::of),
                node.artifacts(),
                null,
                node.position());
    }

    private Relationship of(Relationship each) {
        return new Relationship(
                relationship(each.name()),
                each.type(),
                node(each.source()),
                each.requirement(),
                node(each.target()),
                hidden.contains(each.target()) ? READY : each.capability(),
                of(each.values()),
                mapped(each.interfaces(), this::of),
                each.position());
    }

    private Interface of(Interface plain) {
        return plain.with(mapped(
                plain.operations(),
                each -> new Operation(
                        each.primary(),
                        each.dependencies(),
                        each.timeout(),
                        mapped(each.inputs(), this::of),
                        mapped(each.outputs(), this::of),
                        each.host(),
                        each.position())));
    }

    /** A trigger that several nodes can fire is one for each, and it and its action are named after that node. */
    private Policy of(Policy policy, Map<String, String> workflowNames) {
        List<Trigger> triggers = new ArrayList<>();
        for (Trigger each : policy.triggers()) {
            String source = each.count().entity();
            UnaryOperator<String> named = name -> name.replace(" of " + source, " of " + node(source));
            String action = named.apply(each.workflow());
            workflowNames.put(each.workflow(), action);
            triggers.add(new Trigger(
                    named.apply(each.name()), of(each.count()), of(each.condition()), action, each.position()));
        }
        return new Policy(
                policy.name(), policy.type(), policy.targets(), policy.properties(), triggers, policy.position());
    }

    private Workflow of(Workflow workflow) {
        return workflow.map(this::of);
    }

    private Values of(Values values) {
        return new Values(mapped(values.properties(), this::of), mapped(values.attributes(), this::of));
    }

    private Parameter of(Parameter parameter) {
        return new Parameter(parameter.kind(), of(parameter.value()), parameter.position());
    }

    private Expression of(Expression expression) {
        return expression.reduce(reference -> reference instanceof Reference.Read read
                ? new Reference.Read(of(read.slot()), List.of(), read.position())
                : reference);
    }

    private Slot of(Slot slot) {
        String entity = slot.owner() == Slot.Owner.RELATIONSHIP ? relationship(slot.entity()) : node(slot.entity());
        return new Slot(slot.owner(), entity, slot.capability(), slot.attribute(), slot.name());
    }

    private static Set<String> sorted(Set<String> names, UnaryOperator<String> change) {
        return names.stream().map(change).collect(Collectors.toCollection(TreeSet::new));
    }

    private static <T> Map<String, T> mapped(Map<String, T> map, UnaryOperator<T> change) {
        Map<String, T> changed = new LinkedHashMap<>(map);
        changed.replaceAll((key, value) -> change.apply(value));
        return changed;
    }
}
