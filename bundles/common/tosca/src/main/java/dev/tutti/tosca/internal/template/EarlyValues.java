package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.values.Expressions;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out what can be known while the graph is still being put together: counts, filters and allocations depend on
 * properties. It keeps its own stack, since a chain of references can be as long as the model.
 */
final class EarlyValues {
    /** What a condition comes to. The order makes "and" the least, and "or" the greatest. */
    enum Verdict {
        NO,
        UNKNOWN,
        YES
    }

    private final Registry registry;
    private final Map<Slot, Value> known = new HashMap<>();
    private final Set<Slot> unknown = new HashSet<>();

    EarlyValues(Registry registry) {
        this.registry = registry;
    }

    /** What was not known may be, now that the graph has grown. */
    void retry() {
        if (!unknown.isEmpty()) {
            unknown.clear();
        }
    }

    /** With each property that is known put in. */
    Expression reduce(Expression expression) {
        slotsIn(expression).forEach(this::settle);
        return substitute(expression);
    }

    /** A count or an index. Null once a problem or an obstacle says why there is none. */
    @Nullable
    Long natural(Element written, Resolver resolver) {
        Expression value = reduce(Expressions.read(written, resolver));
        if (value instanceof Value.Whole whole && whole.value() >= 0) {
            return whole.value();
        } else if (value instanceof Value other) {
            written.problem(
                    "a count or an index must be an integer, 0 or more, but this is " + other.brief() + "; correct it");
        } else {
            written.cannotRun("this number is not known before anything runs; make it of inputs and properties");
        }
        return null;
    }

    /** A test that cannot be applied, as to a value that is unset, does not hold. {@code bind} answers the references. */
    Verdict decide(Expression test, Function<Reference, Expression> bind) {
        try {
            if (!(test instanceof Expression.Call call)) {
                return verdict(test.reduce(bind));
            }
            Stream<Verdict> parts = call.arguments().stream().map(part -> decide(part, bind));
            return switch (call.function()) {
                case "and" -> parts.min(Comparator.naturalOrder()).orElse(Verdict.YES);
                case "or" -> parts.max(Comparator.naturalOrder()).orElse(Verdict.NO);
                case "not" -> parts.map(EarlyValues::opposite).findFirst().orElseThrow();
                default -> verdict(test.reduce(bind));
            };
        } catch (EvaluationException | Paths.Dangling lacking) {
            return Verdict.NO;
        }
    }

    private Verdict verdict(Expression test) {
        slotsIn(test).forEach(this::settle);
        Expression result = test.reduce(this::valueOf);
        return !(result instanceof Value) ? Verdict.UNKNOWN : result.equals(Workflow.ALWAYS) ? Verdict.YES : Verdict.NO;
    }

    private Expression valueOf(Reference reference) {
        Value value = reference instanceof Reference.Read read ? known.get(read.slot()) : null;
        return value == null ? reference : value;
    }

    private static Verdict opposite(Verdict verdict) {
        return verdict == Verdict.UNKNOWN ? verdict : verdict == Verdict.NO ? Verdict.YES : Verdict.NO;
    }

    private void settle(Slot first) {
        Deque<Slot> pending = new ArrayDeque<>(List.of(first));
        Map<Slot, Expression> entered = new HashMap<>();
        while (!pending.isEmpty()) {
            Slot slot = pending.element();
            if (known.containsKey(slot) || unknown.contains(slot)) {
                pending.pop();
            } else if (!entered.containsKey(slot)) {
                Expression assigned = assigned(slot);
                entered.put(slot, assigned);
                slotsIn(assigned).stream()
                        .filter(read -> !entered.containsKey(read))
                        .forEach(pending::push);
            } else if (substitute(entered.get(slot)) instanceof Value value) {
                known.put(slot, value);
            } else {
                unknown.add(slot);
            }
        }
    }

    /** Operations may set any attribute, and a selected node's values are another service's. */
    private Expression assigned(Slot slot) {
        Entity owner = registry.ownerOf(slot);
        Entity node = slot.owner() == Slot.Owner.RELATIONSHIP ? null : registry.nodes.get(slot.entity());
        return (owner.features.attributes().containsKey(slot.name()) && slot.attribute())
                        || !owner.has(false, slot.name())
                        || (node != null && node.selected)
                ? Expressions.unknown(owner.at())
                : Assignments.property(
                        owner,
                        slot.name(),
                        owner.scope.blueprint.typing(owner.scope.queries(owner).quiet()));
    }

    /** What cannot be worked out is told when the values are read. */
    private Expression substitute(Expression expression) {
        try {
            return expression.reduce(this::valueOf);
        } catch (EvaluationException e) {
            return expression;
        }
    }

    private static List<Slot> slotsIn(Expression expression) {
        return expression instanceof Value
                ? List.of()
                : expression.references().stream()
                        .flatMap(each -> each instanceof Reference.Read read ? Stream.of(read.slot()) : Stream.empty())
                        .toList();
    }
}
