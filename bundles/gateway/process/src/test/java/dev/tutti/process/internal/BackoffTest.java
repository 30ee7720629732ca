package dev.tutti.process.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private final Backoff backoff = new Backoff();

    @Test
    void thePauseDoublesUpToAMinute() {
        assertThat(Stream.generate(() -> backoff.after(Duration.ofSeconds(1)).toMillis())
                        .limit(10))
                .containsExactly(250L, 500L, 1000L, 2000L, 4000L, 8000L, 16_000L, 32_000L, 60_000L, 60_000L);
    }

    @Test
    void aStableRunStartsItAfresh() {
        backoff.after(Duration.ZERO);
        backoff.after(Duration.ZERO);

        assertThat(backoff.after(Duration.ofSeconds(30))).hasMillis(250);
        assertThat(backoff.after(Duration.ZERO)).hasMillis(500);
    }
}
