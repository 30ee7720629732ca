package dev.tutti.planner.unit;

/** A step's place in the life of its unit. Those up to {@link #CONNECT} make its lane, in this order. */
public enum Phase {
    CREATE,
    CONFIGURE,
    START,
    /** Like {@link #START}, but what it does outlasts a reboot. */
    CONNECT,
    CHECK,
    CHANGE,
    STOP,
    DELETE,
    /** Runs when an operator asks, and leaves the unit's stage as it is. */
    CALL,
    /** A notification. Its implementation runs while the unit is up, and returns with each event. */
    LISTEN
}
