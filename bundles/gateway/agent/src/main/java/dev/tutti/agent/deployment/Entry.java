package dev.tutti.agent.deployment;

import dev.tutti.agent.audit.Noted;
import dev.tutti.planner.reconcile.Progress;
import dev.tutti.protocol.Stamp;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One entry of a deployment's journal.
 *
 * @param boot in which it was written
 * @param continued see {@link UnitChanges}
 * @param withdrawn see {@link ViewChanges}
 * @param stamps of the peers' reports in {@code progress}, by instance
 * @param keys the ids of the keys that signed them
 * @param events those for the audit trail that have come with it
 */
public record Entry(
        String boot,
        List<SignedHead> heads,
        Progress progress,
        Map<String, Integer> continued,
        Map<String, List<String>> withdrawn,
        Map<String, Stamp> stamps,
        Map<String, String> keys,
        List<Noted> events) {
    public Entry {
        // Earlier journals have neither.
        continued = Objects.requireNonNullElse(continued, Map.of());
        withdrawn = Objects.requireNonNullElse(withdrawn, Map.of());
    }
}
