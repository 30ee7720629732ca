package dev.tutti.itest;

/** A row of the table that {@code itest/run long targets} ends with. A time that is missed fails nothing. */
final class Target {
    private Target() {}

    /** {@code beside} is a peer or a floor from the same run. */
    static void print(String work, String measured, String beside, String aim, boolean met) {
        System.out.println(String.join(" | ", "TARGET", work, measured, beside, aim, met ? "met" : "missed"));
    }
}
