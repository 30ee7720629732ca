package dev.tutti.protocol.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LinkTest {
    private static final Duration REFUSED = Duration.ofSeconds(-1);
    private static final Duration BRIEF = Duration.ofSeconds(59);
    private static final Duration STABLE = Duration.ofSeconds(61);

    @Test
    void delaysDoubleUpToHalfAMinute() throws Exception {
        List<Long> delays = new Script(Collections.nCopies(12, REFUSED), "mqtts://one").delays();
        for (int i = 0; i < 12; i++) {
            long ceiling = Math.min(250L << i, 30_000);
            assertThat(delays.get(i)).isBetween(ceiling / 2, ceiling);
        }
    }

    @Test
    void linksThatFailTogetherDoNotReturnTogether() throws Exception {
        List<Long> tenth = new ArrayList<>();
        for (int link = 0; link < 50; link++) {
            tenth.add(new Script(Collections.nCopies(10, REFUSED), "mqtts://one")
                    .delays()
                    .get(9));
        }
        assertThat(Collections.max(tenth) - Collections.min(tenth)).isGreaterThan(7_500);
    }

    @Test
    void onlyAStableConnectionResetsTheDelay() throws Exception {
        List<Long> delays =
                new Script(List.of(REFUSED, REFUSED, BRIEF, BRIEF, STABLE, REFUSED), "mqtts://one").delays();
        assertThat(delays.get(3)).isBetween(1000L, 2000L);
        assertThat(delays.get(4)).isBetween(125L, 250L);
        assertThat(delays.get(5)).isBetween(250L, 500L);
    }

    @Test
    void eachRoundBeginsWithTheFirstBrokerAndEndsWithOneThatAccepts() throws Exception {
        var script =
                new Script(List.of(REFUSED, BRIEF, REFUSED, REFUSED, REFUSED), "mqtts://a", "mqtts://b", "mqtts://c");
        assertThat(script.delays()).hasSize(2);
        assertThat(script.reasons)
                .containsExactly(
                        "mqtts://a: refused; mqtts://b: lost",
                        "mqtts://a: refused; mqtts://b: refused; mqtts://c: refused");
    }

    /** Brokers whose connections last as long as they are told to, on a clock that takes no time. */
    private static final class Script implements Transport, Link.Timer, Connection {
        final List<String> reasons = new ArrayList<>();
        private final List<Long> delays = new ArrayList<>();
        private final CompletableFuture<List<Long>> end = new CompletableFuture<>();
        private final Deque<Duration> lives;
        private final List<String> brokers;
        private long nanos;

        Script(List<Duration> lives, String... brokers) {
            this.lives = new ArrayDeque<>(lives);
            this.brokers = List.of(brokers);
        }

        List<Long> delays() throws Exception {
            var link = new Link(
                    (broker, listener) -> connect(new Dial(broker, null, null), listener), brokers, this::hear, this);
            try (link) {
                return end.get(10, TimeUnit.SECONDS);
            }
        }

        private void hear(LinkEvent event) {
            if (event instanceof LinkEvent.Down down) {
                reasons.add(down.reason());
            } else {
                nanos += lives.pop().toNanos();
            }
        }

        @Override
        public Connection connect(Dial dial, Listener listener) throws IOException {
            if (lives.element().equals(REFUSED)) {
                lives.pop();
                throw new IOException("refused");
            }
            listener.lost("lost");
            return this;
        }

        @Override
        public long nanos() {
            return nanos;
        }

        @Override
        public void sleep(Duration delay) throws InterruptedException {
            delays.add(delay.toMillis());
            nanos += delay.toNanos();
            if (lives.isEmpty()) {
                end.complete(delays);
                throw new InterruptedException();
            }
        }

        @Override
        public CompletableFuture<Void> publish(Message message) {
            throw new AssertionError("a link sends nothing itself");
        }

        @Override
        public CompletableFuture<Void> subscribe(List<String> filters) {
            throw new AssertionError("a link sends nothing itself");
        }

        @Override
        public CompletableFuture<Void> unsubscribe(List<String> filters) {
            throw new AssertionError("a link sends nothing itself");
        }

        @Override
        public void close() {}
    }
}
