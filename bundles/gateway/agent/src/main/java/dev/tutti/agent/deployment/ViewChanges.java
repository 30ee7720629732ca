package dev.tutti.agent.deployment;

import dev.tutti.planner.reconcile.PeerView;
import dev.tutti.planner.reconcile.Progress;
import dev.tutti.planner.reconcile.Signal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Has the journal take only what has changed in a peer's view. Each report brings the whole view, so the journal would
 * else grow by the square of the signals that cross.
 */
final class ViewChanges {
    /** For a view with fewer, the whole is as short as its changes. */
    private static final int FEWEST_SIGNALS = 4;

    /**
     * Progress as the journal has it.
     *
     * @param withdrawn by instance, for the views that have only their new signals: the names of those that are gone
     */
    record Shortened(Progress progress, Map<String, List<String>> withdrawn) {}

    private final Map<String, PeerView> journalled = new HashMap<>();

    /** Until {@link #saved}, these instances' next views are written whole: a write that fails may have lasted, or not. */
    Shortened shorten(Progress progress) {
        List<PeerView> views = new ArrayList<>();
        Map<String, List<String>> withdrawn = new TreeMap<>();
        for (PeerView view : progress.peers()) {
            PeerView before = journalled.remove(view.instance());
            if (before == null || view.signals().size() < FEWEST_SIGNALS) {
                views.add(view);
                continue;
            }
            Map<String, Signal> news = new TreeMap<>();
            view.signals().forEach((name, signal) -> {
                if (!signal.equals(before.signals().get(name))) {
                    news.put(name, signal);
                }
            });
            List<String> gone = new ArrayList<>(before.signals().keySet());
            gone.removeIf(view.signals()::containsKey);
            views.add(view.having(news));
            withdrawn.put(view.instance(), gone);
        }
        return new Shortened(progress.having(views), withdrawn);
    }

    void saved(Progress progress) {
        for (PeerView view : progress.peers()) {
            if (view.signals().size() >= FEWEST_SIGNALS) {
                journalled.put(view.instance(), view);
            }
        }
    }

    /** Call before the journal is replaced. */
    void forget() {
        journalled.clear();
    }

    /** The newest whole view of each instance, from a journal's entries in their order. */
    static List<PeerView> restore(List<Shortened> entries) {
        Map<String, PeerView> views = new LinkedHashMap<>();
        for (Shortened entry : entries) {
            for (PeerView view : entry.progress().peers()) {
                List<String> gone = entry.withdrawn().get(view.instance());
                PeerView before = views.get(view.instance());
                Map<String, Signal> signals = gone == null || before == null ? new TreeMap<>() : before.signals();
                if (gone != null) {
                    gone.forEach(signals::remove);
                }
                signals.putAll(view.signals());
                views.put(view.instance(), view.having(signals));
            }
        }
        return List.copyOf(views.values());
    }
}
