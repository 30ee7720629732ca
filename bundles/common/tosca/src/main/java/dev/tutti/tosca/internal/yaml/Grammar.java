package dev.tutti.tosca.internal.yaml;

/** The rules that one file is read by. */
public enum Grammar {
    /** Simple Profile 1.0 to 1.3. */
    SIMPLE,
    TOSCA_2,
    /** Plain data, in which nothing is a function. */
    DATA
}
