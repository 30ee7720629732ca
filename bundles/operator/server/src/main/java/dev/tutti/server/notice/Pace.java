package dev.tutti.server.notice;

import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How often a channel is used. No notice is given up on, since nothing queues behind it. */
final class Pace {
    /** After a burst of so many notices, there is one in a while. */
    private static final int BURST = 10;

    private static final long WHILE = Duration.ofMinutes(2).toMillis();

    /** With the pauses between a duty's rounds, about a quarter of an hour. */
    private static final int QUICK_ATTEMPTS = 40;

    /** An attempt that fails may have arrived all the same. */
    private static final long THEN_EVERY = Duration.ofMinutes(15).toMillis();

    private long creditAt = Long.MIN_VALUE;
    private long retryAt = Long.MIN_VALUE;
    private int attempts;
    private @Nullable IOException failure;

    /** Between two slow attempts it throws what the last one did, so that the channel goes on counting as failing. */
    boolean allows(long now) throws IOException {
        if (failure != null && now < retryAt) {
            throw failure;
        }
        return now >= creditAt;
    }

    void failed(IOException cause, long now) {
        failure = cause;
        retryAt = ++attempts < QUICK_ATTEMPTS ? now : now + THEN_EVERY;
    }

    void sent(long now) {
        creditAt = Math.max(creditAt, now - (BURST - 1) * WHILE) + WHILE;
        nothingWaits();
    }

    void nothingWaits() {
        attempts = 0;
        failure = null;
    }
}
