package dev.tutti.planner.split;

import java.util.List;
import java.util.Map;

/**
 * What operators remember of a deployment in order to plan its next revision. Revisions are given by rank.
 *
 * @param birth that of the nodes of the first revision
 * @param nodes by name
 * @param units by id
 * @param removals for an agent, the last revision in which it lost a unit
 * @param peers for each agent that is or was in the deployment, all those that it has had dealings with
 */
public record Ledger(
        String birth,
        Map<String, Entry> nodes,
        Map<String, Mark> units,
        List<Move> moves,
        Map<String, Long> removals,
        Map<String, List<String>> peers) {

    public static final Ledger EMPTY = new Ledger("", Map.of(), Map.of(), List.of(), Map.of(), Map.of());

    /**
     * A node that has an agent.
     *
     * @param host its host's id, or nothing
     * @param values its properties and its operations' inputs and files, as text
     */
    public record Entry(
            String id, String type, String host, String agent, boolean protect, Map<String, String> values) {}

    /**
     * A unit.
     *
     * @param changed the last revision in which it, or an attribute that it reads, may have changed; 0 if in none
     */
    public record Mark(String agent, List<String> fingerprints, long changed) {}

    /** A node left an agent, which keeps it running until the node now called {@code node} has started. */
    public record Move(String id, String agent, String node) {}
}
