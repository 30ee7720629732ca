package dev.tutti.agent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class WatchdogTest {
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private final Semaphore signs = new Semaphore(0);

    @Test
    void aThreadThatTakesOnNoWorkGivesNoSignOfLife() throws InterruptedException {
        Watchdog watchdog = over(Map.of("NOTIFY_SOCKET", "socket", "WATCHDOG_USEC", "4000"));
        for (int round = 0; round < 3; round++) {
            Runnable question = tasks.take();
            assertThat(signs.tryAcquire(50, MILLISECONDS)).isFalse();
            question.run();
            assertThat(signs.tryAcquire(10, SECONDS)).isTrue();
        }
        watchdog.close();
    }

    @Test
    void withNoWatchdogItSaysOnceThatItIsReadyAndWithNoSystemdNothing() throws InterruptedException {
        over(Map.of("WATCHDOG_USEC", "4000"));
        over(Map.of("NOTIFY_SOCKET", "socket"));
        tasks.take().run();
        assertThat(signs.tryAcquire(10, SECONDS)).isTrue();
        assertThat(tasks.poll(100, MILLISECONDS)).isNull();
    }

    private Watchdog over(Map<String, String> environment) {
        return Watchdog.over(tasks::add, environment, signs::release, line -> {});
    }
}
