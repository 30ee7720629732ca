package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * All that passes between an agent and one peer. The agent sends nothing that is not listed here.
 *
 * @param awaits the peer's nodes that the agent waits for
 * @param reads the attributes that the agent gets from the peer
 * @param announces the agent's nodes that the peer waits for
 * @param releases the attributes that the peer gets from the agent, and which parts of each
 * @param sends the fixed values that the peer gets from the agent, by the attribute that carries each
 */
public record Exchange(
        Set<String> awaits, Set<Slot> reads, Set<String> announces, Map<Slot, Parts> releases, Map<Slot, Value> sends) {
    /** The peer that reads the model's outputs. */
    public static final String OPERATORS = "operators";

    public static Exchange empty() {
        return new Exchange(
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new LinkedHashMap<>(),
                new LinkedHashMap<>());
    }
}
