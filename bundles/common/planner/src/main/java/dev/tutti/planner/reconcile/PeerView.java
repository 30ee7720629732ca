package dev.tutti.planner.reconcile;

import java.util.Map;

/** All that one instance of a peer last said, and the revision that it had taken up by then. */
public record PeerView(String instance, String peer, long revision, Map<String, Signal> signals) {}
