package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Value;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The parts of a list or map that one reader reads, by their paths. The empty path is the whole. */
public record Parts(Set<List<Value>> paths) {
    public Parts() {
        this(new LinkedHashSet<>());
    }

    public void add(List<Value> path) {
        paths.add(List.copyOf(path));
    }

    /** Just these parts, in their places: other entries are left out, and other items are null. */
    public Expression of(Expression whole) {
        if (paths.contains(List.<Value>of())) {
            return whole;
        } else if (whole instanceof Value.Entries map) {
            return ofEntries(map.entries());
        } else if (whole instanceof Expression.MapOf map) {
            return ofEntries(map.entries());
        } else if (whole instanceof Value.Items list) {
            return ofItems(list.items());
        }
        return whole instanceof Expression.ListOf list ? ofItems(list.items()) : whole;
    }

    private Expression ofEntries(Map<String, ? extends Expression> entries) {
        Map<String, Expression> kept = new LinkedHashMap<>();
        entries.forEach((key, entry) -> within(key).ifPresent(parts -> kept.put(key, parts.of(entry))));
        return Expression.map(kept);
    }

    private Expression ofItems(List<? extends Expression> items) {
        return Expression.list(IntStream.range(0, items.size())
                .mapToObj(index -> within(Integer.toString(index))
                        .map(parts -> parts.of(items.get(index)))
                        .orElse(Value.NULL))
                .toList());
    }

    private Optional<Parts> within(String step) {
        var below = new Parts();
        paths.stream()
                .filter(path -> path.get(0).text().equals(step))
                .forEach(path -> below.add(path.subList(1, path.size())));
        return below.paths.isEmpty() ? Optional.empty() : Optional.of(below);
    }
}
