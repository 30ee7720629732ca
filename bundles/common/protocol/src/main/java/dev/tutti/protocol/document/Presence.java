package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.TreeMap;

/**
 * What an instance tells its operators of itself. The broker publishes the offline one, as the instance's will.
 *
 * @param instanceKey seals requests to this instance alone
 * @param trouble what is wrong with the instance as a whole, or nothing
 */
public record Presence(boolean online, String instanceKey, Map<String, String> facts, String trouble) {
    /** The key of the topics for presence and for beacons. */
    public static final String KEY = "now";

    public Presence {
        requireNonNull(instanceKey);

        facts = new TreeMap<>(Map.copyOf(facts));
        requireNonNull(trouble);
    }
}
