package dev.tutti.planner.split;

import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.workflow.Repertoire;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A value that somebody gets, or gets something that is made of it.
 *
 * @param root the reference in the reader's own text that leads to it
 */
record Reading(Slot slot, Reference.Read root) {
    /** A value that reads a part of itself would have ever longer paths. */
    private static final int DEEPEST = 16;

    /** What these references lead to, through any functions and any chain of nodes. */
    static List<Reading> behind(Topology model, Collection<? extends Reference> roots) {
        Map<Slot, Reading> readings = new LinkedHashMap<>();
        Set<List<Object>> seen = new HashSet<>();
        for (Reference reference : roots) {
            if (reference instanceof Reference.Read root) {
                Deque<Reference.Read> pending = new ArrayDeque<>(List.of(root));
                while (!pending.isEmpty()) {
                    Reference.Read read = pending.pop();
                    if (!Repertoire.isState(read.slot()) && seen.add(List.of(read.slot(), read.path()))) {
                        readings.putIfAbsent(read.slot(), new Reading(read.slot(), root));
                        pending.addAll(Expansion.reads(
                                partOf(model.parameter(read.slot()).value(), read.path())));
                    }
                }
            }
        }
        return List.copyOf(readings.values());
    }

    /** As little of an expression as is needed to work out the part that a path leads to. */
    static Expression partOf(Expression whole, List<Value> path) {
        Expression part = whole;
        for (Value step : path) {
            if (part instanceof Reference.Read read && read.path().size() < DEEPEST) {
                List<Value> longer =
                        Stream.concat(read.path().stream(), Stream.of(step)).toList();
                part = new Reference.Read(read.slot(), longer, read.position());
            } else if (part instanceof Expression.MapOf || part instanceof Expression.ListOf) {
                Expression child = part.child(step);
                if (child == null) {
                    return part;
                }
                part = child;
            }
        }
        return part;
    }

    /** In the user's words. */
    String describe() {
        return root.slot().equals(slot) ? slot.toString() : root.slot() + ", which is made of " + slot;
    }
}
