package dev.tutti.planner.split;

import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.planner.unit.Lane;
import dev.tutti.planner.unit.Lineage;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What operators remember of a deployment in order to plan its next revision. Revisions are given by rank.
 *
 * @param birth that of the nodes of the first revision
 * @param nodes by name
 * @param units by id
 * @param releases by reader and signal
 * @param departed the nodes that have left, the latest first; their agents may not have deleted them yet
 * @param removals for an agent, the last revision in which it lost a unit
 * @param peers for each agent that is or was in the deployment, all those that it has had dealings with
 */
public record Ledger(
        String birth,
        Map<String, Entry> nodes,
        Map<String, Mark> units,
        Map<String, Release> releases,
        List<Move> moves,
        List<Entry> departed,
        Map<String, Long> removals,
        Map<String, List<String>> peers) {

    public static final Ledger EMPTY =
            new Ledger("", Map.of(), Map.of(), Map.of(), List.of(), List.of(), Map.of(), Map.of());

    /** Those that an agent has had dealings with, under its own name or a pattern. */
    public Set<String> peersOf(String agent) {
        Set<String> all = new TreeSet<>();
        peers.forEach((name, its) -> all.addAll(AgentPattern.covers(name, agent) ? its : List.of()));
        return all;
    }

    /** With only its nodes that a later one has replaced or renamed, and that a model with these names has as before. */
    public Ledger undoing(Ledger later, Set<String> names) {
        Map<String, Entry> heirs = new HashMap<>();
        later.nodes.values().forEach(node -> heirs.put(Lineage.firstName(node.id()), node));
        Map<String, Entry> undone = new HashMap<>(nodes);
        undone.values().removeIf(node -> {
            Entry heir = heirs.get(Lineage.firstName(node.id()));
            return heir == null
                    || (heir.name().equals(node.name()) ? heir.id().equals(node.id()) : names.contains(heir.name()));
        });
        return having(undone, units);
    }

    /** With only the nodes and units that differ from an earlier one's. Null unless both have the same, in one order. */
    public @Nullable Ledger newsSince(Ledger earlier) {
        boolean alike = List.copyOf(nodes.keySet()).equals(List.copyOf(earlier.nodes.keySet()))
                && List.copyOf(units.keySet()).equals(List.copyOf(earlier.units.keySet()));
        return alike ? having(differing(nodes, earlier.nodes), differing(units, earlier.units)) : null;
    }

    /** Undoes {@link #newsSince}. */
    public Ledger filledFrom(Ledger earlier) {
        return having(overlaid(earlier.nodes, nodes), overlaid(earlier.units, units));
    }

    private Ledger having(Map<String, Entry> otherNodes, Map<String, Mark> otherUnits) {
        return new Ledger(birth, otherNodes, otherUnits, releases, moves, departed, removals, peers);
    }

    private static <T> Map<String, T> differing(Map<String, T> now, Map<String, T> earlier) {
        Map<String, T> differing = new LinkedHashMap<>(now);
        differing.entrySet().removeIf(each -> each.getValue().equals(earlier.get(each.getKey())));
        return differing;
    }

    private static <T> Map<String, T> overlaid(Map<String, T> earlier, Map<String, T> news) {
        Map<String, T> all = new LinkedHashMap<>(earlier);
        all.putAll(news);
        return all;
    }

    /** The name under which an agent has its nodes, or else has had them: a pattern, or its own. */
    public UnaryOperator<String> roles() {
        List<String> patterns = peers.keySet().stream().filter(AgentPattern::is).toList();
        Set<String> current = patterns.isEmpty()
                ? Set.of()
                : nodes.values().stream().map(Entry::agent).collect(Collectors.toSet());
        return agent -> {
            String role = AgentPattern.among(current, agent);
            return current.contains(role) ? role : AgentPattern.among(patterns, agent);
        };
    }

    /**
     * A node that has an agent.
     *
     * @param type nothing if only its agent knows of it; its host is then unknown too
     * @param host its host's id, or nothing
     * @param values its properties and its operations' inputs and files, as text
     */
    public record Entry(
            String id,
            String name,
            String type,
            String host,
            String agent,
            boolean protect,
            @Nullable String renamedFrom,
            Map<String, String> values) {
        /** The key for a node of which another agent has one of the same name, as in the middle of a move. */
        public static String twinKey(String name, String agent) {
            return name + " (" + agent + ")";
        }

        Entry withoutValues() {
            return new Entry(id, name, type, host, agent, protect, renamedFrom, Map.of());
        }
    }

    /**
     * A unit.
     *
     * @param changed the last revision in which it, or an attribute that it reads, may have changed; 0 if in none
     */
    public record Mark(String agent, Lane lane, long changed) {}

    /** The parts of an attribute that one agent gets, and the last revision in which they changed; 0 if in none. */
    public record Release(String parts, long changed) {}

    /** A node left an agent, which keeps it running until the node now called {@code node} has started. */
    public record Move(String id, String agent, String node) {}
}
