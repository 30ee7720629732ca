package dev.tutti.planner.reconcile;

import java.util.List;
import java.util.Map;

/**
 * One instance at the far end of a link, as the journal has it.
 *
 * @param values what the link's operations were told of it
 */
public record Member(String link, String instance, Standing standing, Map<String, String> values) {
    /** What the link's operations have made of it. */
    public enum Standing {
        ADDED,
        /** An operation for it has begun and not succeeded. It is added again if it stays, and removed if it goes. */
        UNSURE,
        REMOVED
    }

    List<String> key() {
        return List.of(link, instance);
    }

    boolean isAdded() {
        return standing == Standing.ADDED;
    }

    Member as(Standing next) {
        return new Member(link, instance, next, values);
    }
}
