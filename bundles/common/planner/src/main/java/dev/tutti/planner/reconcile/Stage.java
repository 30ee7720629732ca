package dev.tutti.planner.reconcile;

/** How much of a unit may exist on the gateway. A stage is on disk before the operation that leads into it runs. */
public enum Stage {
    /** No operation has begun. */
    INITIAL,
    DOWN,
    STARTING,
    UP,
    /** Stopped on request. It stays so until it is started on request, or changes. */
    PAUSED,
    /** Stopped, since this instance does not take part in it any more. */
    ASIDE,
    STOPPING,
    /** Stopping something that may be broken already, so a failure to stop it is passed over. */
    CLEARING,
    DELETING;

    /** Whether this instance has begun on the unit, and has not stood by since. */
    boolean isEngaged() {
        return this != INITIAL && this != ASIDE;
    }

    boolean mayBeRunning() {
        return this == STARTING || this == UP;
    }
}
