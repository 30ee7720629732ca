package dev.tutti.agent;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells systemd that the agent is ready, and then that it is alive, for as long as its thread takes on work. */
final class Watchdog implements AutoCloseable {
    /** Some may be late, or be missed while the agent's bundles are swapped. */
    private static final int SIGNS_PER_TIMEOUT = 4;

    interface Manager {
        void hearSignOfLife() throws IOException, InterruptedException;
    }

    private final @Nullable Thread thread;

    private Watchdog(@Nullable Thread thread) {
        this.thread = thread;
    }

    /** With no systemd it does nothing. */
    static Watchdog over(Executor watched, Consumer<String> log) {
        return over(watched, System.getenv(), Watchdog::notifySystemd, log);
    }

    static Watchdog over(Executor watched, Map<String, String> environment, Manager manager, Consumer<String> log) {
        if (!environment.containsKey("NOTIFY_SOCKET")) {
            return new Watchdog(null);
        }
        String micros = environment.getOrDefault("WATCHDOG_USEC", "");
        Duration pause =
                Duration.ofMillis(micros.matches("\\d{1,18}") ? Long.parseLong(micros) / 1000 / SIGNS_PER_TIMEOUT : 0);
        var thread = new Thread(() -> watch(watched, pause, manager, log), "tutti-watchdog");
        thread.setDaemon(true);
        thread.start();
        return new Watchdog(thread);
    }

    private static void watch(Executor watched, Duration pause, Manager manager, Consumer<String> log) {
        try {
            do {
                var answered = new CountDownLatch(1);
                watched.execute(answered::countDown);
                answered.await();
                try {
                    manager.hearSignOfLife();
                } catch (IOException e) {
                    log.accept("cannot tell systemd that the agent is alive: " + e.getMessage());
                }
                Thread.sleep(pause.toMillis());
            } while (!pause.isZero());
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    /** Java has no Unix datagram sockets. Run by root, this program speaks in its parent's name. */
    private static void notifySystemd() throws IOException, InterruptedException {
        int code = new ProcessBuilder("systemd-notify", "READY=1", "WATCHDOG=1")
                .inheritIO()
                .start()
                .waitFor();
        if (code != 0) {
            throw new IOException("systemd-notify has exited with " + code);
        }
    }

    @Override
    public void close() {
        if (thread != null) {
            thread.interrupt();
        }
    }
}
