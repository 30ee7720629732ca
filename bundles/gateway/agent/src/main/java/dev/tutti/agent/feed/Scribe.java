package dev.tutti.agent.feed;

import dev.tutti.planner.reconcile.Throttle;
import java.io.IOException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Decides when the feeds' outputs go to flash: at a bounded pace, and never while nothing changes. The feeds' thread owns it. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails is logged, and tried again.
final class Scribe {
    private static final long PACE = 60_000;
    private static final int BURST = 10;

    interface Writing {
        /** Returns for how many nodes. */
        int write() throws IOException;
    }

    private final ScheduledExecutorService thread;
    private final LongSupplier millis;
    private final Writing writing;
    private final Consumer<String> log;
    private final Throttle throttle = new Throttle(PACE, BURST);
    private boolean behind;
    private boolean planned;

    Scribe(ScheduledExecutorService thread, LongSupplier millis, Writing writing, Consumer<String> log) {
        this.thread = thread;
        this.millis = millis;
        this.writing = writing;
        this.log = log;
    }

    /** What is not {@code worthAWrite} goes with the next one, or when the agent stops. */
    void note(boolean worthAWrite) {
        behind = true;
        if (worthAWrite && !planned) {
            planned = true;
            long now = millis.getAsLong();
            thread.schedule(this::writePlanned, Math.max(now, throttle.freeAt()) - now, TimeUnit.MILLISECONDS);
        }
    }

    private void writePlanned() {
        planned = false;
        try {
            if (behind) {
                throttle.take(millis.getAsLong(), catchUp());
            }
        } catch (IOException e) {
            log.accept("cannot store the latest readings, and will try again: " + e);
            throttle.take(millis.getAsLong(), 0);
            note(true);
        }
    }

    /** Writes now, if there is anything new. */
    int catchUp() throws IOException {
        int nodes = behind ? writing.write() : 0;
        behind = false;
        return nodes;
    }
}
