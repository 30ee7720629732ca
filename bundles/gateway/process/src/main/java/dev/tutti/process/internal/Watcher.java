package dev.tutti.process.internal;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs the steps of supervision when they are due. Each has a thread, since ending a process can take seconds. */
final class Watcher {
    private static final Duration SWEEP = Duration.ofSeconds(2);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(20);

    /** Once it is shut down it drops what falls due. */
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            2 * SWEEP.toSeconds(),
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            step -> new Thread(step, "tutti-supervisor"),
            new ThreadPoolExecutor.DiscardPolicy());

    /** Only a parent is told of an exit. One sweep looks after all the rest, where the JDK takes a thread for each. */
    private final Map<Run, Runnable> adopted = new HashMap<>();

    void after(Duration delay, Runnable step) {
        CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, threads)
                .execute(step);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Handing a step to the threads cannot fail.
    synchronized void onExit(Run run, Runnable step) {
        Optional<Process> child = run.child();
        if (child.isPresent()) {
            child.get().onExit().thenRun(() -> threads.execute(step));
            return;
        }
        if (adopted.isEmpty()) {
            after(SWEEP, this::sweep);
        }
        adopted.put(run, step);
    }

    /** Waits for the steps under way, so that none starts a process behind the back of the next supervisor. */
    void stop() throws InterruptedException {
        threads.shutdown();
        threads.awaitTermination(STOP_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    }

    private synchronized void sweep() {
        for (Run run : List.copyOf(adopted.keySet())) {
            if (!run.isRunning()) {
                threads.execute(requireNonNull(adopted.remove(run)));
            }
        }
        if (!adopted.isEmpty()) {
            after(SWEEP, this::sweep);
        }
    }
}
