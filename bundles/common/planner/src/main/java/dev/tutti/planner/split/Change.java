package dev.tutti.planner.split;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a revision does to one node.
 *
 * @param reason why it is deleted, if it stays in the model; or what it was called before
 * @param differences the values that differ
 */
public record Change(String agent, String node, Action action, String reason, List<Difference> differences) {
    /** A node that is replaced or moved has two changes: it is deleted, and it is added. */
    public enum Action {
        UNCHANGED,
        RECONFIGURED,
        ADDED,
        DELETED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** One value, before and after; null where there is none. */
    public record Difference(
            String name, @Nullable String from, @Nullable String to) {
        public static List<Difference> between(Map<String, String> before, Map<String, String> after) {
            Set<String> names = new LinkedHashSet<>(after.keySet());
            names.addAll(before.keySet());
            return names.stream()
                    .filter(name -> !Objects.equals(before.get(name), after.get(name)))
                    .map(name -> new Difference(name, Summary.shown(before.get(name)), Summary.shown(after.get(name))))
                    .toList();
        }
    }
}
