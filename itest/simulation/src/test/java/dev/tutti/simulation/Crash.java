package dev.tutti.simulation;

/** Ends a simulated process in the middle of whatever it is doing. */
final class Crash extends Error {
    Crash() {
        super(null, null, false, false);
    }
}
