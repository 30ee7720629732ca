package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import java.util.HashMap;
import java.util.Map;

/** Every node and relationship of a model by its name in the flat topology, whichever service template it is from. */
final class Registry {
    private static final int MAX_NODES = 500_000;
    private static final int MAX_RELATIONSHIPS = 1_000_000;
    private static final int MAX_READS = 2_000_000;
    private static final int MAX_TRIALS = 20_000_000;

    final Map<String, Entity> nodes = new HashMap<>();
    final Map<String, Entity> relationships = new HashMap<>();
    final EarlyValues constants = new EarlyValues(this);

    private long trials;
    private long reads;
    private boolean full;

    Entity ownerOf(Slot slot) {
        Entity entity =
                requireNonNull((slot.owner() == Slot.Owner.RELATIONSHIP ? relationships : nodes).get(slot.entity()));
        return slot.owner() == Slot.Owner.CAPABILITY
                ? requireNonNull(entity.capabilities.get(slot.capability()))
                : entity;
    }

    Schema schemaOf(Expression expression) {
        return expression instanceof Reference.Read read
                ? ownerOf(read.slot()).schemaOf(read.slot()).at(read.path())
                : Schema.ANY;
    }

    /** Whether a limit has been reached. That is told once, and nothing grows after it. */
    boolean isFull() {
        return full;
    }

    boolean admitsNodes(long more, Element at) {
        return admits(
                more <= MAX_NODES - nodes.size(),
                at,
                "the model has more than 500,000 nodes; split it into several deployments");
    }

    boolean admitsRelationships(long all, Element at) {
        return admits(
                all <= MAX_RELATIONSHIPS - relationships.size(),
                at,
                "the model has more than 1,000,000 relationships; lower a count");
    }

    boolean admitsReads(int more, Element at) {
        reads += more;
        return admits(reads <= MAX_READS, at, "paths with ALL lead to more than 2,000,000 values; use it less often");
    }

    boolean admitsTrials(int more, Element at) {
        trials += more;
        return admits(
                trials <= MAX_TRIALS,
                at,
                "fulfilling the requirements takes more than 20,000,000 trials; name their targets");
    }

    boolean admits(boolean within, Element at, String problem) {
        if (!within && !full) {
            full = true;
            at.problem(problem);
        }
        return !full;
    }
}
