package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.ConditionalGroup;
import dev.tutti.planner.unit.Hosts;
import dev.tutti.planner.unit.Terms;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The groups that have a selector or a count, and the nodes that each of them governs. */
final class GroupConditions {
    private final Topology model;
    private final Placement placement;
    private final Map<String, Set<String>> groupsByNode = new HashMap<>();

    GroupConditions(Topology model, Placement placement) {
        this.model = model;
        this.placement = placement;
        for (String name : placement.groups().keySet()) {
            for (String member : group(name).members()) {
                Set<String> groups = groupsByNode.computeIfAbsent(member, any -> new TreeSet<>());
                if (!conditionsOf(name).isEmpty()) {
                    groups.add(name);
                }
            }
        }
        if (groupsByNode.values().stream().anyMatch(groups -> !groups.isEmpty())) {
            follow(new Hosts(model), new Wholes(model));
        }
    }

    /** As in {@link Placement}, a node in no group follows its host or its whole, and else a whole follows its parts. */
    private void follow(Hosts hosts, Wholes wholes) {
        for (boolean more = true; more; ) {
            more = false;
            for (String node : hosts.hostsFirst()) {
                Set<String> led = groupsByNode.getOrDefault(hosts.hostOf(node), groupsByNode.get(wholes.of(node)));
                more |= led != null && groupsByNode.putIfAbsent(node, led) == null;
            }
        }
        Set<String> placed = Set.copyOf(groupsByNode.keySet());
        for (String part : placed) {
            for (String whole = wholes.of(part); whole != null && !placed.contains(whole); whole = wholes.of(whole)) {
                if (Objects.equals(
                        placement.agents().get(whole), placement.agents().get(part))) {
                    groupsByNode.computeIfAbsent(whole, any -> new TreeSet<>()).addAll(groupsOf(part));
                }
            }
        }
    }

    private Set<String> groupsOf(String node) {
        return groupsByNode.getOrDefault(node, Set.of());
    }

    private Group group(String name) {
        return requireNonNull(model.groups().get(name));
    }

    private Map<String, Parameter> conditionsOf(String group) {
        Map<String, Parameter> given = new TreeMap<>(group(group).properties());
        given.keySet().retainAll(List.of(TuttiTypes.SELECTOR, TuttiTypes.COUNT));
        given.values().removeIf(each -> each.value().equals(Value.NULL));
        return given;
    }

    /** Those that govern any of an agent's nodes, as its subgraph has them: see {@link ConditionalGroup}. */
    Map<String, Group> among(Set<String> nodes) {
        Map<String, List<String>> members = new TreeMap<>();
        nodes.forEach(node -> groupsOf(node)
                .forEach(group ->
                        members.computeIfAbsent(group, any -> new ArrayList<>()).add(node)));
        Map<String, Group> groups = new LinkedHashMap<>();
        members.forEach((group, governed) -> {
            String name = ConditionalGroup.PREFIX + group;
            groups.put(
                    name,
                    new Group(name, Type.of(TuttiTypes.AGENT_GROUP), governed, conditionsOf(group), Terms.NOWHERE));
        });
        return groups;
    }
}
