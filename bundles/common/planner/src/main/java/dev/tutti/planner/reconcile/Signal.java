package dev.tutti.planner.reconcile;

/**
 * A fact that holds now. It is withdrawn when it no longer does.
 *
 * @param revision that of the unit which gives it
 * @param value an attribute's JSON, or nothing
 */
public record Signal(long revision, String value) {
    /** The value of a hold that may last: its holder waits for a successor to start. */
    static final String LINGERING = "lingering";
}
