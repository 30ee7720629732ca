package dev.tutti.planner.unit;

/** The names of the facts that units wait for, on one agent or between two. */
public final class Signals {
    private static final String VALUE = "value ";

    /** The instance has given up its newest revision, so the changes in it are not coming. */
    public static final String TURNED_BACK = "turned back";

    /** The instance sends heartbeats, and has left once it has been silent for so many seconds. */
    public static final String RETIRE_AFTER = "retire after";

    private Signals() {}

    /** The unit has started. */
    public static String up(String unit) {
        return "up " + unit;
    }

    /** Something that is itself on its way out still needs the unit. */
    public static String hold(String unit) {
        return "hold " + unit;
    }

    /** A node of this first name is still to be removed. */
    public static String leaving(String firstName) {
        return "leaving " + firstName;
    }

    static String value(String attribute) {
        return VALUE + attribute;
    }

    public static boolean isValue(String signal) {
        return signal.startsWith(VALUE);
    }
}
