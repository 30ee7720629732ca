package dev.tutti.planner.unit;

import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A path with {@code ALL} gathers an attribute from each instance of its agent. Any other picks one instance's. */
public final class Gathering {
    private Gathering() {}

    public static Stream<Slot> gatheredIn(Expression expression) {
        return expression.ofEachInstance() != null
                ? Expansion.reads(expression).stream()
                        .map(Reference.Read::slot)
                        .filter(slot -> !Attribute.carriesProperty(slot))
                : partsOf(expression).stream().flatMap(Gathering::gatheredIn);
    }

    static Stream<Slot> pickedIn(Expression expression) {
        if (expression instanceof Reference.Read read) {
            return Stream.of(read.slot());
        }
        return expression.ofEachInstance() != null
                ? Expansion.reads(expression).stream().map(Reference.Read::slot).filter(Attribute::carriesProperty)
                : partsOf(expression).stream().flatMap(Gathering::pickedIn);
    }

    private static Collection<Expression> partsOf(Expression expression) {
        if (expression instanceof Expression.ListOf list) {
            return list.items();
        } else if (expression instanceof Expression.MapOf map) {
            return map.entries().values();
        }
        return expression instanceof Expression.Call call ? call.arguments() : List.of();
    }

    /**
     * Gives each list that gathers an item for each instance.
     *
     * @param tables gives an attribute's JSON by instance, or null if there is just the one value
     */
    public static Expression spread(Expression expression, Function<Slot, @Nullable Map<String, String>> tables) {
        if (expression instanceof Expression.ListOf list) {
            List<Expression> items = new ArrayList<>();
            for (Expression item : list.items()) {
                Expression each = item.ofEachInstance();
                items.addAll(each == null ? List.of(spread(item, tables)) : forEach(spread(each, tables), tables));
            }
            return Expression.list(items);
        } else if (expression instanceof Expression.MapOf map) {
            Map<String, Expression> entries = new LinkedHashMap<>(map.entries());
            entries.replaceAll((key, entry) -> spread(entry, tables));
            return Expression.map(entries);
        } else if (expression instanceof Expression.Call call) {
            return new Expression.Call(
                    call.function(),
                    call.arguments().stream().map(each -> spread(each, tables)).toList());
        }
        return expression;
    }

    /** An item may also be made of the attributes of other agents than the one with the replicas. */
    private static List<Expression> forEach(Expression item, Function<Slot, @Nullable Map<String, String>> tables) {
        Map<Slot, Map<String, String>> read = new HashMap<>();
        Expansion.reads(item).forEach(each -> read.computeIfAbsent(each.slot(), tables));
        Map<String, String> widest = Expansion.reads(item).stream()
                .filter(each -> read.containsKey(each.slot()))
                .map(each -> read.getOrDefault(each.slot(), Map.of()))
                .max(Comparator.comparingInt(Map::size))
                .orElse(null);
        if (widest == null) {
            return List.of(item);
        }
        read.values().removeIf(table -> !table.isEmpty() && Collections.disjoint(table.keySet(), widest.keySet()));
        List<Expression> items = new ArrayList<>();
        EvaluationException unfit = null;
        for (String instance : widest.keySet()) {
            try {
                if (read.values().stream().allMatch(table -> table.containsKey(instance))) {
                    items.add(item.reduce(reference -> valueAt(instance, reference, read)));
                }
            } catch (EvaluationException e) {
                // One odd replica must not take the others out of service.
                unfit = e;
            }
        }
        if (items.isEmpty() && unfit != null) {
            throw unfit;
        }
        items.removeIf(Value.NULL::equals);
        return items;
    }

    private static Expression valueAt(String instance, Reference reference, Map<Slot, Map<String, String>> tables) {
        String json = reference instanceof Reference.Read read
                ? tables.getOrDefault(read.slot(), Map.of()).get(instance)
                : null;
        return json == null ? reference : Value.fromJson(json);
    }

    /** Whether an operation gets an input as a file, since what all instances give may not fit a variable. */
    public static boolean isPassedAsFile(String name, Expression input) {
        return name.toUpperCase(Locale.ROOT).endsWith("_FILE")
                && gatheredIn(input).findAny().isPresent();
    }
}
