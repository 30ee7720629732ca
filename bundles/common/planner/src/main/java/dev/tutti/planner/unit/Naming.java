package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Names for nodes and relationships that last across revisions, and that both ends of a relationship agree on. */
final class Naming {
    private final Lineage lineage;
    private final Map<String, String> repeats = new HashMap<>();

    Naming(Topology topology, Lineage lineage) {
        this.lineage = lineage;
        Map<List<String>, Integer> counts = new HashMap<>();
        for (Relationship each : topology.relationships().values()) {
            int count = counts.merge(List.of(each.source(), each.requirement(), each.target()), 1, Integer::sum);
            if (count > 1) {
                repeats.put(each.name(), "/" + count);
            }
        }
    }

    String id(String node) {
        return lineage.idOf(node);
    }

    String id(Relationship relationship) {
        return between(relationship, node -> Aliases.ofId(id(node)));
    }

    /** Unlike an id, this also outlasts a replacement. It is an alias. */
    String firstName(String node) {
        return Lineage.firstName(Aliases.ofId(id(node)));
    }

    String firstName(Relationship relationship) {
        return between(relationship, this::firstName);
    }

    private String between(Relationship relationship, UnaryOperator<String> end) {
        return end.apply(relationship.source()) + " " + relationship.requirement() + " "
                + end.apply(relationship.target()) + repeats.getOrDefault(relationship.name(), "");
    }
}
