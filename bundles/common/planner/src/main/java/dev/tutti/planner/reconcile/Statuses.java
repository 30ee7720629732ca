package dev.tutti.planner.reconcile;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How each unit stands, and which of that is news. */
final class Statuses {
    private final Map<String, Status> current = new LinkedHashMap<>();
    private Map<String, Optional<Status>> news = new LinkedHashMap<>();

    Map<String, Status> all() {
        return current;
    }

    void put(String id, Status status) {
        if (!status.equals(current.put(id, status))) {
            news.put(id, Optional.of(status));
        }
    }

    void remove(String id) {
        current.remove(id);
        news.put(id, Optional.empty());
    }

    /** A routine check is no end to the wait for a window, and must not be reported as one all day long. */
    String waitDuringCheck(String id, @Nullable Job job, @Nullable String closed) {
        Status before = current.get(id);
        return job != null
                        && job.routine()
                        && before != null
                        && before.waitingFor().equals(closed)
                ? before.waitingFor()
                : "";
    }

    Map<String, Optional<Status>> drainNews() {
        Map<String, Optional<Status>> drained = news;
        news = new LinkedHashMap<>();
        return drained;
    }
}
