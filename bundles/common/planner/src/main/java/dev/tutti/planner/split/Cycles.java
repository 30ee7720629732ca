package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Finds the cycles of a directed graph, with Tarjan's algorithm on a stack of its own, as chains can be long. */
final class Cycles<T> {
    private record Visit<T>(T vertex, Iterator<T> successors) {}

    private static final class Mark {
        final int index;
        int lowest;
        boolean open = true;

        Mark(int index) {
            this.index = index;
            this.lowest = index;
        }
    }

    private final Map<T, List<T>> edges = new LinkedHashMap<>();

    void add(T from, T to) {
        edges.computeIfAbsent(from, any -> new ArrayList<>()).add(to);
    }

    /** The largest sets of vertices that all reach each other, through at least one edge. */
    List<Set<T>> knots() {
        List<Set<T>> knots = new ArrayList<>();
        Map<T, Mark> marks = new HashMap<>();
        Deque<T> open = new ArrayDeque<>();
        Deque<Visit<T>> path = new ArrayDeque<>();
        Consumer<T> enter = vertex -> {
            marks.put(vertex, new Mark(marks.size()));
            open.push(vertex);
            path.push(new Visit<>(vertex, successors(vertex).iterator()));
        };
        for (T start : edges.keySet()) {
            if (!marks.containsKey(start)) {
                enter.accept(start);
            }
            while (!path.isEmpty()) {
                Visit<T> visit = path.element();
                Mark mark = requireNonNull(marks.get(visit.vertex()));
                if (visit.successors().hasNext()) {
                    T next = visit.successors().next();
                    Mark seen = marks.get(next);
                    if (seen == null) {
                        enter.accept(next);
                    } else if (seen.open) {
                        mark.lowest = Math.min(mark.lowest, seen.index);
                    }
                    continue;
                }
                path.pop();
                if (mark.lowest < mark.index) {
                    Mark parent = requireNonNull(marks.get(path.element().vertex()));
                    parent.lowest = Math.min(parent.lowest, mark.lowest);
                    continue;
                }
                Deque<T> knot = new ArrayDeque<>();
                while (mark.open) {
                    knot.push(open.pop());
                    requireNonNull(marks.get(knot.element())).open = false;
                }
                if (knot.size() > 1 || successors(visit.vertex()).contains(visit.vertex())) {
                    knots.add(new LinkedHashSet<>(knot));
                }
            }
        }
        return knots;
    }

    /** One cycle within a knot, from a vertex back to that vertex. */
    List<T> cycleIn(Set<T> knot) {
        Set<T> walked = new LinkedHashSet<>();
        T vertex = knot.iterator().next();
        while (walked.add(vertex)) {
            vertex = successors(vertex).stream()
                    .filter(knot::contains)
                    .findFirst()
                    .orElseThrow();
        }
        List<T> walk = new ArrayList<>(walked);
        int start = walk.indexOf(vertex);
        walk.add(vertex);
        return walk.subList(start, walk.size());
    }

    private List<T> successors(T vertex) {
        return edges.getOrDefault(vertex, List.of());
    }
}
