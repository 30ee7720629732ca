package dev.tutti.agent.deployment;

import dev.tutti.agent.audit.Noted;
import dev.tutti.planner.reconcile.Progress;
import dev.tutti.protocol.Stamp;
import java.util.List;
import java.util.Map;

/**
 * One entry of a deployment's journal.
 *
 * @param boot in which it was written
 * @param withdrawn see {@link ViewChanges}
 * @param stamps of the peers' reports in {@code progress}, by instance
 * @param keys the ids of the keys that signed them
 * @param events those for the audit trail that have come with it
 */
public record Entry(
        String boot,
        List<SignedHead> heads,
        Progress progress,
        Map<String, List<String>> withdrawn,
        Map<String, Stamp> stamps,
        Map<String, String> keys,
        List<Noted> events) {}
