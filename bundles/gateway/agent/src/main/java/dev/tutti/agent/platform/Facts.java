package dev.tutti.agent.platform;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** What is true of this instance: what it measures, what other bundles say of it, and its labels. One thread owns it. */
public final class Facts {
    private final Supplier<Map<String, String>> sensors;
    private Map<String, String> labels;
    private Map<String, String> supplied = Map.of();

    public Facts(Map<String, String> labels, Supplier<Map<String, String>> sensors) {
        this.labels = labels;
        this.sensors = sensors;
    }

    public static Facts none() {
        return new Facts(Map.of(), Map::of);
    }

    public Map<String, String> labels() {
        return labels;
    }

    /** All of them, by name. It measures afresh, which takes a dozen small reads. */
    public Map<String, String> now() {
        Map<String, String> all = new TreeMap<>(labels);
        all.putAll(sensors.get());
        all.putAll(supplied);
        return all;
    }

    public void relabel(Map<String, String> current) {
        labels = current;
    }

    /** Replaces those that other bundles have supplied. */
    public void supply(Map<String, String> theirs) {
        supplied = theirs;
    }
}
