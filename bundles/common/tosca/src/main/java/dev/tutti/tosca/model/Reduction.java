package dev.tutti.tosca.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks an expression, to find its references or to replace them. */
final class Reduction {
    private Reduction() {}

    static void collect(Expression expression, List<Reference> found) {
        if (expression instanceof Reference reference) {
            found.add(reference);
        } else if (expression instanceof Expression.ListOf list) {
            list.items().forEach(item -> collect(item, found));
        } else if (expression instanceof Expression.MapOf map) {
            map.entries().values().forEach(entry -> collect(entry, found));
        } else if (expression instanceof Expression.Call call) {
            call.arguments().forEach(argument -> collect(argument, found));
        }
    }

    static Expression reduce(Expression expression, Function<Reference, Expression> resolver) {
        if (expression instanceof Reference reference) {
            Expression whole = resolver.apply(reference);
            return whole.equals(reference) ? reference : follow(reference, whole);
        } else if (expression instanceof Expression.ListOf list) {
            return Expression.list(reduce(list.items(), resolver));
        } else if (expression instanceof Expression.MapOf map) {
            Map<String, Expression> entries = new LinkedHashMap<>();
            map.entries().forEach((key, entry) -> entries.put(key, reduce(entry, resolver)));
            return Expression.map(entries);
        } else if (expression instanceof Expression.Call call) {
            List<Expression> arguments = new ArrayList<>();
            boolean known = true;
            for (Expression argument : call.arguments()) {
                Expression reduced = reduce(argument, resolver);
                known &= reduced instanceof Value;
                if (known && Functions.settles(call.function(), reduced)) {
                    return reduced;
                }
                arguments.add(reduced);
            }
            return Functions.call(call.function(), arguments);
        }
        return expression;
    }

    private static List<Expression> reduce(List<Expression> all, Function<Reference, Expression> resolver) {
        return all.stream().map(each -> reduce(each, resolver)).toList();
    }

    /** Any part of an unset value is unset. A path into a call has to wait until the call has a result. */
    private static Expression follow(Reference reference, Expression whole) {
        List<Value> path = reference instanceof Reference.Read read
                ? read.path()
                : reference instanceof Reference.Input input ? input.path() : List.of();
        Expression part = whole;
        for (Value step : path) {
            if (part instanceof Expression.Call) {
                return reference;
            } else if (part instanceof Reference.Read read) {
                part = new Reference.Read(read.slot(), append(read.path(), step), read.position());
            } else if (part instanceof Reference.Input input) {
                part = new Reference.Input(input.name(), append(input.path(), step), input.position());
            } else if (!(part instanceof Value.Null)) {
                part = child(part, step);
                if (part == null) {
                    String name = reference instanceof Reference.Input input
                            ? "input " + input.name()
                            : ((Reference.Read) reference).slot().toString();
                    throw new EvaluationException(name + " has no entry " + step.brief());
                }
                part = Objects.requireNonNullElse(part.ofEachInstance(), part);
            }
        }
        return part;
    }

    static @Nullable Expression child(Expression parent, Value step) {
        if (parent instanceof Value.Entries map) {
            return map.entries().get(step.text());
        } else if (parent instanceof Expression.MapOf map) {
            return map.entries().get(step.text());
        }
        List<? extends Expression> items = parent instanceof Value.Items list
                ? list.items()
                : parent instanceof Expression.ListOf list ? list.items() : List.of();
        return step instanceof Value.Whole index && index.value() >= 0 && index.value() < items.size()
                ? items.get((int) index.value())
                : null;
    }

    private static List<Value> append(List<Value> path, Value step) {
        return Stream.concat(path.stream(), Stream.of(step)).toList();
    }
}
