package dev.tutti.launcher;

import static java.util.Objects.requireNonNull;

/** Why the agent cannot start, in words for the person who started it. */
final class LaunchException extends Exception {
    LaunchException(String problem) {
        super(problem);
    }

    String problem() {
        return requireNonNull(getMessage());
    }
}
