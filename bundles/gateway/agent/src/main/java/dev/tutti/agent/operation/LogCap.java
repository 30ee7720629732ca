package dev.tutti.agent.operation;

import java.io.File;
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

    /** Asking these files for their sizes is most of what an idle agent does, so they are not made anew each time. */
    private final Map<NodeLog, File> logs = new ConcurrentHashMap<>();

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
        logs.put(log, log.file().toFile());
    }

    void forget(NodeLog log) {
        logs.remove(log);
        scrubbed.remove(log);
    }

    private void sweep() {
        if (noisy.isEmpty() || ++quickSweeps % (ALL_EVERY / NOISY_EVERY) == 0) {
            noisy.removeIf(log -> log.size() < NodeLog.CAP / 2 || !trim(log));
            logs.forEach(this::visit);
        } else {
            noisy.forEach(LogCap::trim);
        }
        timer.schedule(this::sweep, noisy.isEmpty() ? ALL_EVERY : NOISY_EVERY, TimeUnit.MILLISECONDS);
    }

    private void visit(NodeLog log, File file) {
        if (file.length() > NodeLog.CAP && trim(log)) {
            noisy.add(log);
        }
        if (log.mask().reach() > 0 && hasChanged(log, file)) {
            scrub(log);
        }
    }

    private boolean hasChanged(NodeLog log, File file) {
        List<Number> state =
                List.of(file.length(), file.lastModified(), log.mask().edition());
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
