package dev.tutti.protocol.document;

import java.util.Map;
import java.util.TreeMap;

/**
 * All of an instance's facts and labels, for one organisation's operators.
 *
 * @param measured when, in milliseconds since the epoch
 * @param byOwnClock whether that is by the gateway's clock, which may be wrong, for want of a {@link Beacon}'s
 */
public record Factsheet(Map<String, String> facts, long measured, boolean byOwnClock) {
    public Factsheet {
        facts = new TreeMap<>(Map.copyOf(facts));
    }
}
