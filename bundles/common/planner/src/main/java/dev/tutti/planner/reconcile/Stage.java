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
    STOPPING,
    /** Stopping something that may be broken already, so a failure to stop it is passed over. */
    CLEARING,
    DELETING;

    boolean mayBeRunning() {
        return this == STARTING || this == UP;
    }
}
