package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.TreeMap;

/**
 * All of an instance's facts and labels, for one organisation's operators.
 *
 * @param measured when, in milliseconds since the epoch
 * @param byOwnClock whether that is by the gateway's clock, which may be wrong, for want of a {@link Beacon}'s
 * @param trouble that of its {@link Presence}; nothing for another organisation
 */
public record Factsheet(Map<String, String> facts, long measured, boolean byOwnClock, String trouble) {
    public Factsheet {
        facts = new TreeMap<>(Map.copyOf(facts));
        requireNonNull(trouble);
    }
}
