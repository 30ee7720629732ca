package dev.tutti.agent;

import dev.tutti.agent.platform.Platform;

/** Gives back the memory that a burst of work has taken. The JVM does so only in a full collection, and makes none when idle. */
final class Heap {
    private static final long AFTER = 15_000;

    private long settledSize;
    private long trimAt = Platform.NEVER;

    /** Call after each turn. Returns when to call again. */
    long trim(long now) {
        if (now >= trimAt) {
            trimAt = Platform.NEVER;
            if (hasGrown()) {
                System.gc();
                settledSize = Runtime.getRuntime().totalMemory();
            }
        } else if (trimAt == Platform.NEVER && hasGrown()) {
            trimAt = now + AFTER;
        }
        return trimAt;
    }

    private boolean hasGrown() {
        return Runtime.getRuntime().totalMemory() > settledSize;
    }
}
