package dev.tutti.agent.operation;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Keeps every node's log under its cap, also while no operation runs, and watches a noisy one closely. */
@SuppressWarnings("FutureReturnValueIgnored") // The sweeps end with their timer, and throw nothing.
final class LogCap {
    private static final long ALL_EVERY = 1000;
    private static final long NOISY_EVERY = 50;

    private final Set<NodeLog> logs = ConcurrentHashMap.newKeySet();
    private final Set<NodeLog> noisy = new HashSet<>();
    private final ScheduledExecutorService timer;
    private int quickSweeps;

    LogCap(ScheduledExecutorService timer) {
        this.timer = timer;
    }

    void start() {
        timer.execute(this::sweep);
    }

    void watch(NodeLog log) {
        logs.add(log);
    }

    void forget(NodeLog log) {
        logs.remove(log);
    }

    private void sweep() {
        if (noisy.isEmpty() || ++quickSweeps % (ALL_EVERY / NOISY_EVERY) == 0) {
            noisy.removeIf(log -> log.size() < NodeLog.CAP / 2 || !trim(log));
            logs.stream().filter(LogCap::trim).forEach(noisy::add);
        } else {
            noisy.forEach(LogCap::trim);
        }
        timer.schedule(this::sweep, noisy.isEmpty() ? ALL_EVERY : NOISY_EVERY, TimeUnit.MILLISECONDS);
    }

    static boolean trim(NodeLog log) {
        try {
            return log.trim();
        } catch (IOException goneOrUnreadable) {
            return false;
        }
    }
}
