package dev.tutti.tosca.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A value, or the way to work one out. An expression with no reference in it is always a {@link Value}. */
public sealed interface Expression permits Value, Reference, Expression.ListOf, Expression.MapOf, Expression.Call {
    /** A list with a reference somewhere in it. */
    record ListOf(List<Expression> items) implements Expression {}

    /** A map with a reference somewhere in it. */
    record MapOf(Map<String, Expression> entries) implements Expression {}

    /** A built-in function, by its TOSCA 2.0 name without the dollar. */
    record Call(String function, List<Expression> arguments) implements Expression {
        /** See {@link Expression#ofEachInstance}. */
        public static final String EACH = "each.of";

        /** Whether this function can be worked out from its arguments alone. */
        public static boolean isBuiltIn(String function) {
            return Functions.exists(function);
        }

        /** Those of them that the standard defines. */
        public static List<String> standardNames() {
            return Functions.standardNames();
        }
    }

    /** A list, which is a {@link Value} if all its items are. */
    static Expression list(List<? extends Expression> items) {
        return items.stream().allMatch(Value.class::isInstance)
                ? new Value.Items(items.stream().map(Value.class::cast).toList())
                : new ListOf(List.copyOf(items));
    }

    /** A map, which is a {@link Value} if all its entries are. */
    static Expression map(Map<String, ? extends Expression> entries) {
        Map<String, Value> values = new LinkedHashMap<>();
        for (var entry : entries.entrySet()) {
            if (!(entry.getValue() instanceof Value value)) {
                return new MapOf(Collections.unmodifiableMap(new LinkedHashMap<>(entries)));
            }
            values.put(entry.getKey(), value);
        }
        return new Value.Entries(Collections.unmodifiableMap(values));
    }

    /**
     * A call, or its result if all its arguments are values.
     *
     * @throws EvaluationException if the function does not take these arguments
     */
    static Expression call(String function, List<Expression> arguments) {
        return Functions.call(function, arguments);
    }

    /**
     * For an item of the list that {@code get_attribute} gives with {@code ALL}, what it reads; else null. Whoever runs
     * several instances of the node puts an item for each in its place. Left alone, it is just the one value.
     */
    default @Nullable Expression ofEachInstance() {
        return this instanceof Call call && call.function().equals(Call.EACH)
                ? call.arguments().get(0)
                : null;
    }

    /** The entry of a map or the item of a list; null if there is none. */
    default @Nullable Expression child(Value keyOrIndex) {
        return Reduction.child(this, keyOrIndex);
    }

    /** Every reference in this expression, in order. */
    default List<Reference> references() {
        if (this instanceof Value) {
            return List.of();
        }
        List<Reference> found = new ArrayList<>();
        Reduction.collect(this, found);
        return found;
    }

    /**
     * Replaces each reference and works out whatever has become constant. The resolver gives the whole value that
     * is referred to, or the reference itself to leave it; the reference's path is applied here.
     *
     * @throws EvaluationException if a function cannot be applied or a path leads nowhere
     */
    default Expression reduce(Function<Reference, Expression> resolver) {
        return Reduction.reduce(this, resolver);
    }
}
