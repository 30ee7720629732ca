package dev.tutti.tosca.internal.values;

import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** The values of a topology's properties, as far as they can be worked out before anything runs. */
final class Constants {
    private final Topology topology;
    private final Map<Slot, Optional<Value>> known = new HashMap<>();

    private final Function<Reference.Input, Expression> inputs;

    Constants(Topology topology, Function<Reference.Input, Expression> inputs) {
        this.inputs = inputs;
        this.topology = topology;
    }

    /** A function that cannot be applied is left as it is, and is reported when the model is planned. */
    Expression reduce(Expression expression) {
        try {
            return expression.reduce(this::whole);
        } catch (EvaluationException e) {
            return expression;
        }
    }

    /** The whole property that a reference reads; the reference itself, if that is not known. */
    Expression whole(Reference reference) {
        if (!(reference instanceof Reference.Read read)) {
            return reference instanceof Reference.Input input ? inputs.apply(input) : reference;
        } else if (!known.containsKey(read.slot())) {
            settle(read.slot());
        }
        return known.getOrDefault(read.slot(), Optional.empty())
                .map(Expression.class::cast)
                .orElse(reference);
    }

    /** Operations set attributes, and a selected node's properties are another deployment's. */
    private boolean isFixed(Slot slot) {
        Node node = slot.owner() == Slot.Owner.RELATIONSHIP
                ? null
                : topology.nodes().get(slot.entity());
        return !slot.attribute() && (node == null || node.selector() == null);
    }

    /** Depth first, with a stack of its own since chains are long. A slot counts as unknown while it is on the stack. */
    private void settle(Slot first) {
        record Visit(Slot slot, Expression value, Iterator<Reference> reads) {}
        Deque<Visit> stack = new ArrayDeque<>();
        Consumer<Slot> enter = slot -> {
            Parameter parameter =
                    known.putIfAbsent(slot, Optional.empty()) != null || !isFixed(slot) ? null : topology.find(slot);
            if (parameter != null) {
                stack.push(new Visit(
                        slot, parameter.value(), parameter.value().references().iterator()));
            }
        };
        enter.accept(first);
        while (!stack.isEmpty()) {
            if (!stack.element().reads().hasNext()) {
                Visit done = stack.pop();
                known.put(
                        done.slot(),
                        reduce(done.value()) instanceof Value value ? Optional.of(value) : Optional.empty());
            } else if (stack.element().reads().next() instanceof Reference.Read read) {
                enter.accept(read.slot());
            }
        }
    }
}
