package dev.tutti.planner.reconcile;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The rolls of this agent's links. Only the members that change are journalled, however many there are. */
final class Rolls {
    private final Map<String, Roll> byLink = new TreeMap<>();
    private final Map<List<String>, Member> unsaved = new LinkedHashMap<>();

    Rolls(List<Member> journal) {
        journal.forEach(member -> of(member.link()).put(member));
        unsaved.clear();
    }

    Roll of(String link) {
        return byLink.computeIfAbsent(link, any -> new Roll(member -> unsaved.put(member.key(), member)));
    }

    void drop(String link) {
        Roll roll = byLink.remove(link);
        if (roll != null) {
            roll.clear();
        }
    }

    List<Member> snapshot() {
        return byLink.values().stream()
                .flatMap(roll -> roll.members().values().stream())
                .toList();
    }

    List<Member> drain() {
        List<Member> drained = List.copyOf(unsaved.values());
        unsaved.clear();
        return drained;
    }
}
