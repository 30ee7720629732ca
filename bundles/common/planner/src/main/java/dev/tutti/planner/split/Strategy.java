package dev.tutti.planner.split;

import java.util.Locale;

/** What an agent gets of other agents' nodes. */
public enum Strategy {
    /** Everything. */
    FULL,
    /** For each node that it refers to, a proxy with all its properties. */
    PROXY_REPLACEMENT,
    /** For each node that it refers to, a proxy with the properties that it reads. */
    REDUCED_PROXY,
    /** A nameless signal to wait for, and no value. */
    SEPARATED,
    /** A nameless signal to wait for, and by message the values that it reads. */
    SEPARATED_NETWORK;

    public static final Strategy DEFAULT = REDUCED_PROXY;

    boolean hidesNames() {
        return this == SEPARATED || this == SEPARATED_NETWORK;
    }

    /** As users type it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
