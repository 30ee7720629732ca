package dev.tutti.planner.unit;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Slot;

/** The names of the facts that units wait for, on one agent or between two. */
public final class Signals {
    private static final String VALUE = "value ";
    private static final String STANDS_BY = "stands by ";

    /** The instance has given up its newest revision, so the changes in it are not coming. */
    public static final String TURNED_BACK = "turned back";

    /** The instance sends heartbeats, and has left once it has been silent for so many seconds. */
    public static final String RETIRE_AFTER = "retire after";

    private Signals() {}

    /** The unit has started. */
    public static String up(String unit) {
        return "up " + Aliases.ofId(unit);
    }

    /** Something that is itself on its way out still needs the unit. */
    public static String hold(String unit) {
        return "hold " + Aliases.ofId(unit);
    }

    /** The unit has stopped or never started, because this instance does not take part in it. */
    public static String standsBy(String unit) {
        return STANDS_BY + Aliases.ofId(unit);
    }

    /** Something here that is to stand by has yet to stop, and needs the unit until then. */
    public static String needed(String unit) {
        return "needed " + unit;
    }

    /** A node of this first name is still to be removed. */
    public static String leaving(String firstName) {
        return "leaving " + firstName;
    }

    /** An attribute of the node or relationship with this id has a value. */
    static String value(String owner, Slot slot) {
        return VALUE + Aliases.ofId(owner) + "/" + slot.capability() + "/" + slot.name();
    }

    /** Whether it is given only in place of another. */
    public static boolean isAlternative(String signal) {
        return signal.startsWith(STANDS_BY);
    }

    /** Goes to a peer with an attribute that a feed supplies, and that is therefore no reason to restart its readers. */
    public static String live(Attribute attribute) {
        return attribute.signal() + "/live";
    }

    /** Whether it is the whole twin of a device. */
    public static boolean isTwin(String signal) {
        return isValue(signal) && signal.endsWith("//" + TuttiTypes.TWIN);
    }

    public static boolean isValue(String signal) {
        return signal.startsWith(VALUE);
    }
}
