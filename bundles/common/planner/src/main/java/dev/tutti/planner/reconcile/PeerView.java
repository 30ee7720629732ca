package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Signals;
import java.util.Map;

/** All that one instance of a peer last said, and the revision that it had taken up by then. */
public record PeerView(String instance, String peer, long revision, Map<String, Signal> signals) {
    private static final long LEFT = -1;

    /** What takes this view's place in the journal once the instance has left for good. */
    PeerView farewell() {
        return new PeerView(instance, peer, LEFT, Map.of());
    }

    public PeerView having(Map<String, Signal> others) {
        return new PeerView(instance, peer, revision, others);
    }

    boolean standsBy(String unit) {
        return signals.containsKey(Signals.standsBy(unit));
    }

    public boolean hasLeft() {
        return revision == LEFT;
    }
}
