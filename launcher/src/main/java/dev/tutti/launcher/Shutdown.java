package dev.tutti.launcher;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** The two ways in which the agent ends. Both stop the framework first. */
final class Shutdown {
    private final AtomicBoolean signalled = new AtomicBoolean();
    private final AtomicInteger exitCode = new AtomicInteger();

    /** From now on the JVM stops this container as it exits. */
    void stops(Container container) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> finish(container), "tutti-shutdown"));
    }

    /** Reports the problem and exits with 1, unless it is only the result of a signal. */
    void fail(String problem) {
        if (!signalled.get()) {
            System.err.println("tutti-agent: " + problem);
            exitCode.set(1);
            System.exit(1);
        }
    }

    private void finish(Container container) {
        signalled.set(true);
        if (!container.stop()) {
            System.err.println("tutti-agent: the framework did not stop in time");
            exitCode.set(1);
        }
        // Left alone, the JVM would report an orderly stop as death by the signal.
        Runtime.getRuntime().halt(exitCode.get());
    }
}
