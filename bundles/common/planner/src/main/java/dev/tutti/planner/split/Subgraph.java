package dev.tutti.planner.split;

import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Terms;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import java.util.List;
import java.util.Set;

/**
 * One agent's part of a model, as a service template of its own.
 *
 * @param terms in the model's names, which the topology may hide
 * @param lineage what goes with the topology if the deployment has no past
 * @param foreignValues the values of other agents' nodes that it holds, or will be sent
 * @param crossing the values of other organisations that it gets, or gets something made of
 */
public record Subgraph(Topology topology, Terms terms, Lineage lineage, List<Slot> foreignValues, Set<Slot> crossing) {
    /** How many facts it has to be sent: that a node is ready, or a value. */
    public int messages() {
        return terms.exchanges().values().stream()
                .mapToInt(
                        exchange -> exchange.awaits().size() + exchange.reads().size())
                .sum();
    }
}
