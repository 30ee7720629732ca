package dev.tutti.planner.unit;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A group in which not every instance of its agent takes part. A node that is in several needs them all.
 *
 * @param name as the model has it
 * @param selector an LDAP filter over an instance's facts, or nothing
 * @param count how many instances take part; 0 for all that match
 * @param nodes the ids of its members, and of the nodes that follow them
 */
public record ConditionalGroup(String name, String selector, long count, Set<String> nodes) {
    /** Begins its name in a subgraph, where the agent's own group has the agent's name. */
    public static final String PREFIX = "tutti.group.";

    /** Filters of which an instance has to match one in order to run anything; none if any instance may. */
    public static List<String> selectorsOf(Topology subgraph) {
        Set<String> unconditional = new HashSet<>();
        subgraph.groups().values().forEach(group -> unconditional.addAll(group.members()));
        Set<String> selectors = new TreeSet<>();
        for (Group group : subgraph.groups().values()) {
            if (group.name().startsWith(PREFIX) && property(group, TuttiTypes.SELECTOR) instanceof Value.Text text) {
                selectors.add(text.value());
                group.members().forEach(unconditional::remove);
            }
        }
        return unconditional.isEmpty() ? List.copyOf(selectors) : List.of();
    }

    public static List<ConditionalGroup> in(Topology subgraph, Lineage lineage) {
        return subgraph.groups().values().stream()
                .filter(group -> group.name().startsWith(PREFIX))
                .map(group -> new ConditionalGroup(
                        group.name().substring(PREFIX.length()),
                        property(group, TuttiTypes.SELECTOR) instanceof Value.Text text ? text.text() : "",
                        property(group, TuttiTypes.COUNT) instanceof Value.Whole number ? number.value() : 0,
                        group.members().stream().map(lineage::idOf).collect(Collectors.toCollection(TreeSet::new))))
                .toList();
    }

    private static Expression property(Group group, String name) {
        Parameter given = group.properties().get(name);
        return given == null ? Value.NULL : given.value();
    }
}
