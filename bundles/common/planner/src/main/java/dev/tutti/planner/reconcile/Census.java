package dev.tutti.planner.reconcile;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** All instances of a peer at one moment. Whatever has to visit them all does so once for each census. */
final class Census {
    private final SortedMap<String, PeerView> views;
    private final Map<List<?>, String> answers = new HashMap<>();

    Census(SortedMap<String, PeerView> views) {
        this.views = new TreeMap<>(views);
    }

    /** By instance. */
    SortedMap<String, PeerView> views() {
        return views;
    }

    String once(List<?> question, Supplier<String> answer) {
        return answers.computeIfAbsent(question, any -> answer.get());
    }
}
