package dev.tutti.simulation;

import java.util.List;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeSet;

/** Matches MQTT's topics and filters level by level in a sorted set, so that a large fleet is not searched through. */
final class Levels {
    private Levels() {}

    static SortedSet<String> topicsUnder(String filter, NavigableSet<String> topics) {
        SortedSet<String> found = new TreeSet<>();
        topicsUnder("", List.of(filter.split("/", -1)), topics, found);
        return found;
    }

    private static void topicsUnder(
            String path, List<String> rest, NavigableSet<String> topics, SortedSet<String> found) {
        if (rest.isEmpty() || rest.get(0).equals("#")) {
            addIfThere(path, topics, found);
            found.addAll(rest.isEmpty() ? List.of() : below(path, topics));
            return;
        }
        for (String level : rest.get(0).equals("+") ? levelsAfter(path, topics) : List.of(rest.get(0))) {
            topicsUnder(path + level + "/", rest.subList(1, rest.size()), topics, found);
        }
    }

    private static SortedSet<String> levelsAfter(String path, NavigableSet<String> topics) {
        SortedSet<String> levels = new TreeSet<>();
        for (String next = topics.ceiling(path); next != null && next.startsWith(path); ) {
            int end = next.indexOf('/', path.length());
            levels.add(next.substring(path.length(), end < 0 ? next.length() : end));
            next = topics.higher(end < 0 ? next : next.substring(0, end + 1) + Character.MAX_VALUE);
        }
        return levels;
    }

    static SortedSet<String> filtersOver(String topic, NavigableSet<String> filters) {
        SortedSet<String> found = new TreeSet<>();
        filtersOver("", List.of(topic.split("/", -1)), filters, found);
        return found;
    }

    private static void filtersOver(
            String path, List<String> rest, NavigableSet<String> filters, SortedSet<String> found) {
        addIfThere(path + "#/", filters, found);
        if (rest.isEmpty()) {
            addIfThere(path, filters, found);
        } else if (!below(path, filters).isEmpty()) {
            for (String level : List.of(rest.get(0), "+")) {
                filtersOver(path + level + "/", rest.subList(1, rest.size()), filters, found);
            }
        }
    }

    /** A path ends in a slash. */
    private static void addIfThere(String path, NavigableSet<String> names, SortedSet<String> found) {
        String name = path.substring(0, Math.max(0, path.length() - 1));
        if (names.contains(name)) {
            found.add(name);
        }
    }

    private static SortedSet<String> below(String path, NavigableSet<String> names) {
        return names.subSet(path, path + Character.MAX_VALUE);
    }
}
