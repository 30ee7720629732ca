package dev.tutti.planner.bid;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the holders that have fallen silent. Silence counts only while the coordinator hears its own pulse. */
final class Rollcall {
    private final Map<Party, Long> heardAt = new HashMap<>();
    private long listeningSince;
    private long lastEcho;

    Rollcall(long now) {
        listeningSince = now;
        lastEcho = now;
    }

    void heard(Party instance, long now) {
        heardAt.put(instance, now);
    }

    void keepOnly(List<Party> holders) {
        heardAt.keySet().retainAll(holders);
    }

    void echo(Quota quota, long now) {
        // A gap is an outage that no broken connection has told of.
        listeningSince = now - lastEcho >= 2 * Pace.pulseFor(quota) ? now : listeningSince;
        lastEcho = now;
    }

    boolean isSilent(Party holder, Quota quota) {
        long heard = heardAt.getOrDefault(holder, Long.MIN_VALUE);
        // The first answers after an outage may have been queued before it.
        long since = heard >= listeningSince + Pace.pulseFor(quota) ? heard : listeningSince + Pace.RECONNECTING;
        return quota.patience() > 0 && lastEcho - since >= quota.patience();
    }
}
