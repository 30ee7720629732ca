package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lets one operation run at a time on each host (TOSCA 1.3 section 7.2.3.1), and a bounded number in all. */
final class Turns {
    private static final int MOST_AT_ONCE = 16;

    private final Set<String> busy = new HashSet<>();
    private final Map<String, Set<String>> queues = new LinkedHashMap<>();

    /** Takes the host, or queues the unit for it. */
    boolean take(String host, String unit) {
        if (busy.size() < MOST_AT_ONCE && busy.add(host)) {
            return true;
        }
        queues.computeIfAbsent(host, any -> new LinkedHashSet<>()).add(unit);
        return false;
    }

    void release(String host) {
        busy.remove(host);
    }

    /** Removes and returns a queued unit that could have its turn now. */
    @Nullable
    String next() {
        String host = queues.keySet().stream()
                .filter(each -> !busy.contains(each))
                .findFirst()
                .orElse(null);
        if (host == null || busy.size() >= MOST_AT_ONCE) {
            return null;
        }
        Set<String> queue = requireNonNull(queues.get(host));
        String unit = queue.iterator().next();
        queue.remove(unit);
        if (queue.isEmpty()) {
            queues.remove(host);
        }
        return unit;
    }
}
