package dev.tutti.process.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** The pause before a command is started again, which doubles until a run has been stable. */
final class Backoff {
    private static final Duration SHORTEST = Duration.ofMillis(250);
    private static final Duration LONGEST = Duration.ofMinutes(1);
    private static final Duration STABLE = Duration.ofSeconds(30);

    private Duration next = SHORTEST;

    Duration after(Duration ran) {
        Duration pause = ran.compareTo(STABLE) >= 0 ? SHORTEST : next;
        next = Collections.min(List.of(pause.multipliedBy(2), LONGEST));
        return pause;
    }
}
