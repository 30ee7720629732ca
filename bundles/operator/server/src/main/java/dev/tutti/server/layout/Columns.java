package dev.tutti.server.layout;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import dev.tutti.client.model.Diagram;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Guesses the column of each node within its agent. A layout makes room for a wire in each column that it passes, so
 * long wires cost the square of the nodes.
 */
final class Columns {
    private final Diagram diagram;
    private final Map<String, Integer> columns = new HashMap<>();

    /** Each node comes after all that it needs, and one that needs nothing just before the first that needs it. */
    Columns(Diagram diagram) {
        this.diagram = diagram;
        ListMultimap<String, String> dependants = ArrayListMultimap.create();
        Multiset<String> unmet = HashMultiset.create();
        diagram.arrows().stream().filter(arrow -> !arrow.crossesAgents()).forEach(arrow -> {
            dependants.put(arrow.target(), arrow.source());
            unmet.add(arrow.source());
        });
        List<String> free = dependants.keySet().stream()
                .filter(node -> !unmet.contains(node))
                .toList();
        for (Deque<String> ready = new ArrayDeque<>(free); !ready.isEmpty(); ) {
            String node = ready.pop();
            for (String dependant : dependants.get(node)) {
                columns.merge(dependant, of(node) + 1, Math::max);
                if (unmet.remove(dependant, 1) == 1) {
                    ready.add(dependant);
                }
            }
        }
        free.forEach(node -> columns.put(
                node, dependants.get(node).stream().mapToInt(this::of).min().orElseThrow() - 1));
    }

    /** Without the longest wires, so that the rest pass no more than so many columns in all. */
    Diagram within(int mostPassed) {
        Set<Diagram.Arrow> dropped = new HashSet<>();
        long passed = 0;
        for (Diagram.Arrow arrow : diagram.arrows().stream()
                .sorted(Comparator.comparingInt(this::passedBy))
                .toList()) {
            passed += passedBy(arrow);
            if (passed > mostPassed) {
                dropped.add(arrow);
            }
        }
        return new Diagram(
                diagram.boxes(),
                diagram.arrows().stream()
                        .filter(arrow -> !dropped.contains(arrow))
                        .toList(),
                diagram.warnings());
    }

    private int passedBy(Diagram.Arrow arrow) {
        return arrow.crossesAgents() ? 0 : Math.max(0, of(arrow.source()) - of(arrow.target()) - 1);
    }

    private int of(String node) {
        return columns.getOrDefault(node, 0);
    }
}
