package dev.tutti.client.session;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes one subscription for all subjects, where many deployments or jobs want theirs at once. A broker searches all
 * that it keeps for each subscription, so one for each would cost it the square.
 */
final class Widening {
    private static final int MOST_NARROW = 8;
    private static final int SUBJECT_LEVEL = 6;

    private final Set<String> wanted = new HashSet<>();
    private final Map<String, Integer> atOnce = new HashMap<>();

    /** What to subscribe to for a filter, even if that has been done before; null if all is on its way already. */
    @Nullable
    String filterFor(String filter) {
        String[] levels = filter.split("/", -1);
        if (!wanted.add(filter)) {
            return null;
        } else if (levels.length != SUBJECT_LEVEL + 2) {
            return filter;
        }
        String wide = filter.substring(0, filter.length() - levels[SUBJECT_LEVEL].length() - "/#".length()) + "#";
        int before = atOnce.merge(wide, 1, Integer::sum) - 1;
        return before < MOST_NARROW ? filter : before == MOST_NARROW ? wide : null;
    }

    /** Whoever subscribes from now on may have missed what the broker has sent for a wide filter. */
    void messageHasCome() {
        atOnce.clear();
    }
}
