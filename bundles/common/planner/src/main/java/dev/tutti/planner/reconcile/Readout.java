package dev.tutti.planner.reconcile;

import java.util.Map;

/**
 * A feed's outputs at one moment.
 *
 * @param event whether its notification has happened since the last one
 * @param changed whether it is worth sending
 */
public record Readout(Map<String, String> outputs, boolean event, boolean changed) {}
