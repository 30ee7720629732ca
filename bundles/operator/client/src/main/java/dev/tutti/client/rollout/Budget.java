package dev.tutti.client.rollout;

import dev.tutti.client.rollout.Participant.Role;
import dev.tutti.planner.split.Pace;

/** What a pool's failure budget still allows. One that has gone silent in mid-update may have failed. */
record Budget(Census pool, Pace pace) {

    /** How many may fail. */
    int size() {
        return pace.budget().roundedDown(pool.base());
    }

    private int failed() {
        return pool.count(Role.FAILED);
    }

    boolean isExceeded() {
        return failed() > size();
    }

    /** Whether it may be exceeded already. With no failure known, a single silent one is taken for a bad link. */
    boolean isInDoubt() {
        int suspects = pool.count(Role.FAILED, Role.SILENT);
        return suspects > Math.max(1, size());
    }

    /**
     * How many of so many may start. Were they all to fail, only the last would exceed the budget. That alone would
     * make a small budget crawl through a large fleet, so until one fails, as many may start as have proved healthy.
     */
    int bears(int wanted) {
        int room = size() + 1 - pool.count(Role.FAILED, Role.SILENT, Role.WORKING);
        int trusted = Math.max(pace.canary().roundedUp(pool.base()), pool.count(Role.HEALTHY));
        boolean bold = failed() == 0 && wanted > size() + 1;
        return Math.max(1, Math.min(wanted, bold ? Math.max(room, trusted) : room));
    }

    int nextWave() {
        return bears(pace.next(pool.count(Role.HEALTHY), pool.base()));
    }

    /** Whether so many more would exceed it, if they failed as often as those so far. */
    boolean isAtRiskFrom(int more) {
        return failed() > 0 && failed() + (long) more * failed() / pool.count(Role.HEALTHY, Role.FAILED) > size();
    }
}
