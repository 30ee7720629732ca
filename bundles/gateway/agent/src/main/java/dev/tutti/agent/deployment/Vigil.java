package dev.tutti.agent.deployment;

import dev.tutti.agent.platform.Platform;
import dev.tutti.planner.reconcile.PeerView;
import dev.tutti.planner.reconcile.Signal;
import dev.tutti.planner.unit.Signals;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.document.Report;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets in the reports of peers' instances. One that is to be retired when silent counts from a heartbeat until it has
 * been silent for its time, so the report that the broker keeps of it never brings it back. Silence counts only while
 * this instance hears its own echo through the broker.
 */
final class Vigil {
    /** The longest pause between an agent's attempts to connect, and time for one. */
    private static final long RECONNECTING = 35_000;

    private static final long LONGEST_INTERVAL = 30_000;

    private static final class Watched {
        PeerView view;
        long patience;
        long heardAt = Long.MIN_VALUE;

        @Nullable
        Stamp newest;

        /** Why it does not count, in the words of {@link Report#ABSENT}, or nothing. */
        String absence = "";

        Watched(PeerView view) {
            this.view = view;
            patience = patienceFor(view);
        }
    }

    private final Map<String, Watched> watched = new TreeMap<>();
    private final Map<String, String> news = new LinkedHashMap<>();
    private final Consumer<PeerView> admit;
    private final Consumer<String> retire;
    private long interval = Platform.NEVER;
    private long listeningSince = Platform.NEVER;
    private long lastEcho;

    /** {@code present} are those that counted when the agent last ran. */
    Vigil(List<PeerView> present, Consumer<PeerView> admit, Consumer<String> retire) {
        this.admit = admit;
        this.retire = retire;
        present.stream()
                .filter(view -> patienceFor(view) > 0)
                .forEach(view -> watched.put(view.instance(), new Watched(view)));
        watched.values().forEach(this::keepUpWith);
    }

    /** Between heartbeats. Both are in milliseconds. */
    static long intervalFor(long patience) {
        return Math.min(patience / 4, LONGEST_INTERVAL);
    }

    /** 0 for one that stays however long it is silent. */
    private static long patienceFor(PeerView view) {
        Signal asked = view.signals().get(Signals.RETIRE_AFTER);
        return asked == null ? 0 : 1_000 * Report.secondsIn(asked.value());
    }

    /** {@code counts} is whether the instance does so far. */
    void report(PeerView view, Stamp stamp, boolean counts, long now) {
        String instance = view.instance();
        if (patienceFor(view) == 0) {
            dismiss(instance);
            admit.accept(view);
            return;
        }
        Watched one = watched.get(instance);
        if (one == null) {
            one = new Watched(view);
            watched.put(instance, one);
            one.heardAt = now;
            mark(one, counts ? "" : Report.UNHEARD);
        }
        one.view = view;
        one.patience = patienceFor(view);
        one.newest = stamp.isOlderThan(one.newest) ? one.newest : stamp;
        keepUpWith(one);
        if (one.absence.isEmpty()) {
            admit.accept(view);
        }
    }

    /** Only one that is newer than all that its sender has said is a sign of life. */
    void heartbeat(String instance, Stamp stamp, long now) {
        Watched one = watched.get(instance);
        if (one != null && (one.newest == null || one.newest.isOlderThan(stamp))) {
            one.newest = stamp;
            one.heardAt = now;
            if (!one.absence.isEmpty()) {
                mark(one, "");
                keepUpWith(one);
                admit.accept(one.view);
            }
        }
    }

    /** Whatever broke this connection may have broken those of others. */
    void reconnected() {
        listeningSince = Platform.NEVER;
    }

    void echo(long now) {
        // A gap in the echoes is an outage that no broken connection has told of.
        listeningSince = listeningSince == Platform.NEVER || (now - lastEcho) / 2 >= interval ? now : listeningSince;
        lastEcho = now;
        interval = Platform.NEVER;
        for (Watched one : watched.values()) {
            // The first heartbeats after an outage may have been queued before it.
            boolean isBack = one.heardAt >= listeningSince + intervalFor(one.patience);
            long since = isBack ? one.heardAt : listeningSince + RECONNECTING;
            if (now - since >= one.patience && !one.absence.equals(Report.SILENT)) {
                mark(one, Report.SILENT);
                retire.accept(one.view.instance());
            }
            keepUpWith(one);
        }
    }

    /** Stops watching an instance. */
    void dismiss(String instance) {
        if (watched.remove(instance) != null) {
            news.put(instance, "");
        }
    }

    private void mark(Watched one, String absence) {
        one.absence = absence;
        news.put(one.view.instance(), absence);
    }

    private void keepUpWith(Watched one) {
        if (!one.absence.equals(Report.SILENT)) {
            interval = Math.min(interval, intervalFor(one.patience));
        }
    }

    /** How often it needs an echo; never, if it waits for nobody. */
    long interval() {
        return interval;
    }

    /** For each instance whose absence has changed, what that now is. */
    Map<String, String> drainNews() {
        var drained = new LinkedHashMap<>(news);
        news.clear();
        return drained;
    }
}
