package dev.tutti.server.chores;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Wakes one thread. However often it rings while that one is busy, it is woken once. It has rung to begin with. */
public final class Bell {
    private long rung = 1;
    private long heard;

    /** Returns how often it has rung by now. */
    public synchronized long ring() {
        notifyAll();
        return ++rung;
    }

    /** Waits no longer than given, and returns how often it has rung. */
    public synchronized long await(Duration longest) throws InterruptedException {
        long until = System.nanoTime() + longest.toNanos();
        while (heard == rung && until - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, until - System.nanoTime());
        }
        heard = rung;
        return heard;
    }
}
