package dev.tutti.gogo.internal;

import java.util.Collection;
import java.util.concurrent.TimeUnit;

/** The shell's threads never keep the agent from stopping. */
final class Threads {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private Threads() {}

    static Thread daemon(String job, Runnable work) {
        var thread = new Thread(work, "tutti-shell-" + job);
        thread.setDaemon(true);
        return thread;
    }

    /** Java cannot end one that ignores an interrupt, so such a one is left behind. */
    static void end(Collection<Thread> threads) throws InterruptedException {
        long until = System.nanoTime() + PATIENCE_NANOS;
        threads.forEach(Thread::interrupt);
        for (Thread thread : threads) {
            TimeUnit.NANOSECONDS.timedJoin(thread, until - System.nanoTime());
        }
    }
}
