package dev.tutti.planner.split;

import dev.tutti.planner.unit.Terms;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import java.util.List;

/**
 * One agent's part of a model, as a service template of its own.
 *
 * @param foreignValues the values of other agents' nodes that it holds, or will be sent
 */
public record Subgraph(Topology topology, Terms terms, List<Slot> foreignValues) {}
