package dev.tutti.agent.operation;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Keeps every node's log under its cap and free of secrets, also while no operation runs, and watches a noisy one closely. */
@SuppressWarnings("FutureReturnValueIgnored") // The sweeps end with their timer, and throw nothing.
final class LogCap {
    private static final long ALL_EVERY = 1000;
    private static final long NOISY_EVERY = 50;

    private final Set<NodeLog> logs = ConcurrentHashMap.newKeySet();
    private final Set<NodeLog> noisy = new HashSet<>();
    private final Map<NodeLog, List<Number>> scrubbed = new ConcurrentHashMap<>();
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
        scrubbed.remove(log);
    }

    private void sweep() {
        if (noisy.isEmpty() || ++quickSweeps % (ALL_EVERY / NOISY_EVERY) == 0) {
            noisy.removeIf(log -> log.size() < NodeLog.CAP / 2 || !trim(log));
            logs.stream().filter(LogCap::trim).forEach(noisy::add);
            logs.stream().filter(this::mayHoldSecret).forEach(LogCap::scrub);
        } else {
            noisy.forEach(LogCap::trim);
        }
        timer.schedule(this::sweep, noisy.isEmpty() ? ALL_EVERY : NOISY_EVERY, TimeUnit.MILLISECONDS);
    }

    private boolean mayHoldSecret(NodeLog log) {
        if (log.mask().reach() == 0) {
            return false;
        }
        List<Number> state = List.of(
                log.size(), log.file().toFile().lastModified(), log.mask().edition());
        return !state.equals(scrubbed.put(log, state));
    }

    static void scrub(NodeLog log) {
        try {
            log.scrub();
        } catch (IOException goneOrUnreadable) {
            // Whatever is read from it is masked all the same.
        }
    }

    static boolean trim(NodeLog log) {
        try {
            return log.trim();
        } catch (IOException goneOrUnreadable) {
            return false;
        }
    }
}
