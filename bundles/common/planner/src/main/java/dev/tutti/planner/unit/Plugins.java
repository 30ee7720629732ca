package dev.tutti.planner.unit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts an agent's plugins before its other units, since any of those may need their executors. */
final class Plugins {
    private Plugins() {}

    static List<String> in(Map<String, Unit> units) {
        return units.values().stream().filter(Unit::isPlugin).map(Unit::id).toList();
    }

    /** What a plugin itself waits for stays before it. One that waits for a peer is not put first: that could make a cycle. */
    static Map<String, Unit> first(List<String> plugins, Map<String, Unit> units, List<ConditionalGroup> groups) {
        if (plugins.isEmpty()) {
            return units;
        }
        Set<String> exempt = new HashSet<>(plugins);
        List<String> early = new ArrayList<>();
        for (String plugin : plugins) {
            Set<String> needs = neededBy(plugin, units);
            if (units.keySet().containsAll(needs)) {
                early.add(plugin);
                exempt.addAll(needs);
            }
        }
        Map<String, Unit> ordered = new LinkedHashMap<>();
        units.forEach((id, unit) ->
                ordered.put(id, exempt.contains(id) ? unit : unit.alsoAwaiting(alwaysWith(unit, early, groups))));
        return ordered;
    }

    /** Nothing waits for a plugin that its instance may never install. */
    private static List<String> alwaysWith(Unit unit, List<String> plugins, List<ConditionalGroup> groups) {
        return plugins.stream()
                .filter(plugin -> groups.stream()
                        .allMatch(group ->
                                !group.nodes().contains(plugin) || group.nodes().contains(unit.nodeId())))
                .toList();
    }

    private static Set<String> neededBy(String plugin, Map<String, Unit> units) {
        Set<String> needs = new HashSet<>();
        Deque<String> pending = new ArrayDeque<>(List.of(plugin));
        while (!pending.isEmpty()) {
            String id = pending.pop();
            Unit unit = units.get(id);
            if (needs.add(id) && unit != null) {
                pending.addAll(unit.awaits());
                unit.reads().forEach(read -> pending.add(read.owner()));
            }
        }
        return needs;
    }
}
