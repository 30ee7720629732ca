package dev.tutti.planner.bid;

import static java.util.stream.Collectors.joining;

import dev.tutti.planner.unit.ConditionalGroup;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.tosca.model.Topology;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Nodes of one agent that an instance takes on or refuses together.
 *
 * @param groups those that have a say in where they run
 * @param count how many instances win them; 0 for all that match
 * @param nodes by id
 */
public record Lot(List<ConditionalGroup> groups, int count, Set<String> nodes, Needs needs) {
    /** One for each group with a count, and one for the other nodes with needs that share their groups. */
    public static List<Lot> in(Topology subgraph, Lineage lineage) {
        Map<String, Needs> byNode = new TreeMap<>();
        subgraph.policies().stream()
                .filter(policy -> policy.name().startsWith(Needs.PREFIX))
                .forEach(policy -> policy.targets().forEach(node -> byNode.put(lineage.idOf(node), Needs.in(policy))));
        List<ConditionalGroup> groups = ConditionalGroup.in(subgraph, lineage);
        List<Lot> lots = new ArrayList<>();
        Map<List<ConditionalGroup>, Set<String>> uncounted = new LinkedHashMap<>();
        for (String node : byNode.keySet()) {
            List<ConditionalGroup> governing =
                    groups.stream().filter(each -> each.nodes().contains(node)).toList();
            if (governing.stream().allMatch(each -> each.count() <= 0)) {
                uncounted.computeIfAbsent(governing, any -> new TreeSet<>()).add(node);
            }
        }
        uncounted.forEach((governing, nodes) -> lots.add(of(governing, 0, nodes, byNode)));
        groups.stream()
                .filter(group -> group.count() > 0)
                .forEach(group ->
                        lots.add(of(List.of(group), (int) Math.min(group.count(), Quota.MOST), group.nodes(), byNode)));
        return lots;
    }

    private static Lot of(List<ConditionalGroup> groups, int count, Set<String> nodes, Map<String, Needs> byNode) {
        return new Lot(
                groups,
                count,
                nodes,
                nodes.stream()
                        .map(node -> byNode.getOrDefault(node, Needs.NONE))
                        .reduce(Needs.NONE, Needs::plus));
    }

    /** Nothing for the nodes that every instance runs. */
    public String name() {
        return groups.stream().map(ConditionalGroup::name).collect(joining("+"));
    }

    /** For each of its nodes, so that a plan shows a change to them, and policies see one. */
    public Map<String, String> terms() {
        Map<String, String> terms =
                new TreeMap<>(Map.of("(count)", isCounted() ? "" + count : "", "(needs)", needs.describe()));
        terms.values().removeIf(String::isEmpty);
        return terms;
    }

    public boolean isCounted() {
        return count > 0;
    }
}
