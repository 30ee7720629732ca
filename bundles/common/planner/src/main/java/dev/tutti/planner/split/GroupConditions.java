package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.facts.Filter;
import dev.tutti.planner.unit.ConditionalGroup;
import dev.tutti.planner.unit.Hosts;
import dev.tutti.planner.unit.Terms;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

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
        if (!isUnused()) {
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

    boolean isCounted(String node) {
        return groupsOf(node).stream().anyMatch(group -> conditionsOf(group).containsKey(TuttiTypes.COUNT));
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

    static void checkSelector(Group group, Collection<Problem> problems) {
        Parameter given = group.properties().get(TuttiTypes.SELECTOR);
        try {
            if (given != null && given.value() instanceof Value.Text text) {
                Filter.parse(text.value());
            } else if (given != null && !given.value().equals(Value.NULL)) {
                throw new IllegalArgumentException("a selector must be text, or come from an input that has a value");
            }
        } catch (IllegalArgumentException e) {
            problems.add(new Problem(requireNonNull(given).position(), String.valueOf(e.getMessage())));
        }
    }

    /** Within an agent a unit waits for its own instance, so what it needs has to run wherever it does. */
    void checkDependencies(Split split) {
        Map<String, Unit> units = split.units().byId();
        for (Unit unit : isUnused() ? List.<Unit>of() : units.values()) {
            Set<String> own = groupsOf(unit, units);
            List<Unit> needed = Stream.concat(
                            unit.awaits().stream().map(units::get),
                            unit.reads().stream().map(split::setterOf))
                    .filter(other -> placement.agentOf(other).equals(placement.agentOf(unit)))
                    .toList();
            for (Unit other : needed) {
                groupsOf(other, units).stream()
                        .filter(group -> !isImplied(group, own))
                        .forEach(group -> split.units().problems().add(unmet(unit, other, group)));
            }
        }
    }

    private boolean isUnused() {
        return groupsByNode.values().stream().allMatch(Set::isEmpty);
    }

    /** A link takes part only with each of its ends that is on its agent. */
    private Set<String> groupsOf(Unit unit, Map<String, Unit> units) {
        Set<String> groups = new TreeSet<>(groupsOf(unit.node()));
        unit.ends().stream()
                .map(units::get)
                .filter(end -> end != null && placement.agentOf(end).equals(placement.agentOf(unit)))
                .forEach(end -> groups.addAll(groupsOf(end.node())));
        return groups;
    }

    private boolean isImplied(String group, Set<String> by) {
        return by.contains(group)
                || (!conditionsOf(group).containsKey(TuttiTypes.COUNT)
                        && filterOf(by).implies(filterOf(Set.of(group))));
    }

    private Filter filterOf(Set<String> groups) {
        return new Filter.All(groups.stream()
                .flatMap(group -> selectorOf(group(group)).stream())
                .map(Filter::parse)
                .toList());
    }

    static Optional<String> selectorOf(Group group) {
        return Optional.ofNullable(group.properties().get(TuttiTypes.SELECTOR))
                .map(given -> given.value() instanceof Value.Text text ? text.value() : null);
    }

    private Problem unmet(Unit unit, Unit needed, String group) {
        return new Problem(
                model.node(unit.node()).position(),
                "'%s' needs '%s' on its own instance of %s, but would also be where the group '%s' does not take part; put both in that group%s, or on different agents"
                        .formatted(
                                unit.node(),
                                needed.node(),
                                placement.agentOf(unit),
                                group,
                                conditionsOf(group).containsKey(TuttiTypes.COUNT)
                                        ? ""
                                        : ", repeat its selector within (&...)"));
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
