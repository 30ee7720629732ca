package dev.tutti.process.internal;

import java.nio.channels.ClosedByInterruptException;
import java.time.Duration;

/** The ways in which any operation can be cut short. */
final class Failures {
    private Failures() {}

    static String timedOut(Duration timeout) {
        return "timed out after " + inWords(timeout);
    }

    static String inWords(Duration time) {
        return time.toMillisPart() == 0 ? time.toSeconds() + " s" : time.toMillis() + " ms";
    }

    /** An interrupt that met a write to disk is a cancellation like any other. */
    static InterruptedException interrupted(ClosedByInterruptException cause) {
        Thread.interrupted();
        InterruptedException interrupted = new InterruptedException();
        interrupted.initCause(cause);
        return interrupted;
    }
}
