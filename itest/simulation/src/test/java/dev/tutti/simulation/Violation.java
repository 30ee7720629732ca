package dev.tutti.simulation;

import java.util.function.Supplier;

/** A promise was broken. It is an error, so that no code under test catches it. */
final class Violation extends AssertionError {
    Violation(String promise) {
        super(promise);
    }

    static void unless(boolean kept, Supplier<String> promise) {
        if (!kept) {
            throw new Violation(promise.get());
        }
    }
}
