package dev.tutti.server.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.client.session.Line;
import dev.tutti.protocol.transport.LinkEvent;
import java.io.Closeable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TurnsTest {
    private final BlockingQueue<LinkEvent> events = new LinkedBlockingQueue<>();
    private final Turns turns = new Turns(new Line() {
        @Override
        public LinkEvent next(long millis) throws InterruptedException {
            return events.poll(millis, TimeUnit.MILLISECONDS);
        }

        @Override
        public void nudge() {}

        @Override
        public long millis() {
            return System.nanoTime() / 1_000_000;
        }

        @Override
        public Instant date() {
            return Instant.EPOCH;
        }

        @Override
        public void close() {}
    });

    /** Guarded by the turn alone, as a session's state is. */
    private final List<String> heard = new ArrayList<>();

    private int awaitHeard(int count) throws InterruptedException {
        while (heard.size() < count) {
            if (turns.next(Long.MAX_VALUE) instanceof LinkEvent.Down event) {
                heard.add(event.reason());
            }
        }
        return count;
    }

    @Test
    void eventsAreHandledInOrderAndEachWaiterLearnsOfThemWhoeverHasListened() throws Exception {
        List<String> sent =
                IntStream.range(0, 5_000).mapToObj(Integer::toString).toList();
        ExecutorService threads = Executors.newCachedThreadPool();
        Callable<Integer> waiter = () -> turns.take(Duration.ofMinutes(5), () -> awaitHeard(sent.size()));
        List<Future<Integer>> waiters =
                Collections.nCopies(8, waiter).stream().map(threads::submit).toList();
        sent.forEach(text -> events.add(new LinkEvent.Down(text)));
        for (Future<Integer> each : waiters) {
            each.get();
        }
        threads.shutdown();
        assertThat(heard).isEqualTo(sent);
    }

    @Test
    void oneThatWaitsInVainIsEndedAndHoldsUpNoOther() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        Future<Integer> patient = threads.submit(() -> turns.take(Duration.ofMinutes(5), () -> awaitHeard(1)));
        assertThatThrownBy(() -> turns.take(Duration.ofMillis(100), () -> awaitHeard(2)))
                .isInstanceOf(NoAnswerException.class);
        events.add(new LinkEvent.Down("late"));
        assertThat(patient.get()).isEqualTo(1);
        threads.shutdown();
    }

    @Test
    void oneThatStepsAsideHoldsUpNoOtherAndKeepsItsPatience() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        var computing = new CountDownLatch(1);
        var done = new CountDownLatch(1);
        Future<Integer> reviewer = threads.submit(() -> turns.take(Duration.ofMillis(500), () -> {
            Closeable aside = turns.stepAside();
            try (aside) {
                computing.countDown();
                done.await();
            }
            return awaitHeard(1);
        }));
        computing.await();

        assertThat(turns.take(Duration.ofSeconds(10), () -> "a picture")).isEqualTo("a picture");
        assertThatThrownBy(() -> turns.take(Duration.ofMillis(600), () -> awaitHeard(1)))
                .isInstanceOf(NoAnswerException.class);
        events.add(new LinkEvent.Down("news"));
        done.countDown();
        assertThat(reviewer.get()).isEqualTo(1);
        threads.shutdown();
    }
}
