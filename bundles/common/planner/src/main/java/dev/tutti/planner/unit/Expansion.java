package dev.tutti.planner.unit;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Works out all that is known before anything runs, and leaves the attributes that operations set. */
public final class Expansion {
    private final Topology topology;
    private final Predicate<Slot> dynamic;
    private final Collection<Problem> problems;
    private final Map<Slot, Expression> expanded = new HashMap<>();

    Expansion(Topology topology, Predicate<Slot> dynamic, Collection<Problem> problems) {
        this.topology = topology;
        this.dynamic = dynamic;
        this.problems = problems;
    }

    /** One that also leaves the values outside some part of the topology. It finds no problem that this would not. */
    public Expansion within(Predicate<Slot> inside) {
        return new Expansion(topology, dynamic.or(inside.negate()), new ArrayList<>());
    }

    public boolean isDynamic(Slot slot) {
        return dynamic.test(slot);
    }

    public Expression expand(Expression expression, Position position) {
        if (expression instanceof Value) {
            return expression;
        }
        staticReads(expression).forEach(this::valueOf);
        return substitute(expression, position);
    }

    /** The assigned value of a slot. Chains of references can be long, so this keeps a stack of its own. */
    public Expression valueOf(Slot first) {
        Expression known = expanded.get(first);
        if (known != null) {
            return known;
        } else if (topology.parameter(first).value() instanceof Value fixed) {
            expanded.put(first, fixed);
            return fixed;
        }
        Deque<Slot> pending = new ArrayDeque<>(List.of(first));
        Set<Slot> entered = new HashSet<>();
        while (!pending.isEmpty()) {
            Slot slot = pending.element();
            Parameter parameter = topology.parameter(slot);
            if (expanded.containsKey(slot)) {
                pending.pop();
            } else if (entered.add(slot)) {
                for (Slot read : staticReads(parameter.value())) {
                    if (entered.contains(read) && !expanded.containsKey(read)) {
                        problems.add(new Problem(parameter.position(), slot + " depends on itself; break the cycle"));
                        expanded.put(read, Value.NULL);
                    }
                    pending.push(read);
                }
            } else {
                expanded.put(slot, substitute(parameter.value(), parameter.position()));
            }
        }
        return requireNonNull(expanded.get(first));
    }

    private List<Slot> staticReads(Expression expression) {
        List<Slot> slots = new ArrayList<>();
        for (Reference.Read read : reads(expression)) {
            if (!isDynamic(read.slot())) {
                slots.add(read.slot());
            }
        }
        return slots;
    }

    /** It is asked of every input several times, which is why it has no stream. */
    public static List<Reference.Read> reads(Expression expression) {
        List<Reference.Read> reads = new ArrayList<>();
        for (Reference reference : expression.references()) {
            if (reference instanceof Reference.Read read) {
                reads.add(read);
            }
        }
        return reads;
    }

    private Expression substitute(Expression expression, Position position) {
        return substitute(
                expression,
                position,
                reference -> reference instanceof Reference.Read read && !isDynamic(read.slot())
                        ? expanded.getOrDefault(read.slot(), Value.NULL)
                        : reference);
    }

    /** Reduces an expression, and notes a problem if that cannot be done. */
    public Expression substitute(Expression expression, Position position, Function<Reference, Expression> resolver) {
        try {
            return expression.reduce(resolver);
        } catch (EvaluationException e) {
            problems.add(new Problem(position, String.valueOf(e.getMessage())));
            return Value.NULL;
        }
    }
}
