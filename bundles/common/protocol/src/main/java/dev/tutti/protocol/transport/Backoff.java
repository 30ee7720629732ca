package dev.tutti.protocol.transport;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Delays that double up to a cap, with jitter so that a fleet that lost its broker does not return as one. */
public final class Backoff {
    private final Duration first;
    private final Duration longest;
    private final Random random;
    private Duration ceiling;

    public Backoff(Duration first, Duration longest, Random random) {
        this.first = first;
        this.longest = longest;
        this.random = random;
        this.ceiling = first;
    }

    /** Between half the ceiling and the ceiling. */
    public Duration next() {
        long half = ceiling.toMillis() / 2;
        ceiling = Collections.min(List.of(ceiling.multipliedBy(2), longest));
        return Duration.ofMillis(half + random.nextLong(half + 1));
    }

    public void reset() {
        ceiling = first;
    }
}
