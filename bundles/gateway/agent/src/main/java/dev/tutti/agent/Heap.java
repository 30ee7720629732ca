package dev.tutti.agent;

import dev.tutti.agent.platform.Platform;

/** Gives back the memory that a burst of work has taken. The JVM does so only in a full collection, and makes none when idle. */
final class Heap {
    private static final long AFTER = 15_000;
    private static final int TURNS_IN_A_BURST = 16;

    private long settledSize;
    private int turns;
    private long trimAt = Platform.NEVER;

    /** Call after each turn. Returns when to call again. */
    long trim(long now) {
        if (now >= trimAt) {
            trimAt = Platform.NEVER;
            turns = 0;
            if (hasGrown()) {
                System.gc();
                settledSize = Runtime.getRuntime().totalMemory();
            }
            CleanPages.unmap();
        } else if (trimAt == Platform.NEVER && (hasGrown() || ++turns >= TURNS_IN_A_BURST)) {
            trimAt = now + AFTER;
        }
        return trimAt;
    }

    private boolean hasGrown() {
        return Runtime.getRuntime().totalMemory() > settledSize;
    }
}
