package dev.tutti.agent.platform;

import dev.tutti.identity.Labels;
import dev.tutti.planner.facts.FactKind;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is true of this instance: what it measures, what other bundles say of it, and its labels. One thread owns it. */
public final class Facts {
    private final Supplier<Map<String, String>> sensors;
    private Supplier<Map<String, String>> labels;
    private @Nullable Map<String, String> supplied;
    private @Nullable Map<String, String> latest;
    private Map<String, String> reserved = Map.of();
    private Supplier<Map<String, String>> offer = Map::of;
    private Map<String, String> steady = Map.of();
    private BooleanSupplier labelsAreDamaged = () -> false;

    public Facts(Supplier<Map<String, String>> labels, Supplier<Map<String, String>> sensors) {
        this.labels = labels;
        this.sensors = sensors;
    }

    public Facts(Map<String, String> labels, Supplier<Map<String, String>> sensors) {
        this(() -> labels, sensors);
    }

    public static Facts none() {
        return new Facts(Map.of(), Map::of);
    }

    /** As of the last measurement. */
    public Map<String, String> labels() {
        Map<String, String> own = new TreeMap<>(latest());
        own.keySet().removeIf(Labels::isReserved);
        return own;
    }

    /** All of them, by name. It measures afresh, which takes a dozen small reads. */
    public Map<String, String> now() {
        Map<String, String> all = new TreeMap<>(labels.get());
        all.keySet().removeIf(Labels::isReserved);
        all.putAll(sensors.get());
        all.putAll(Objects.requireNonNullElse(supplied, Map.of()));
        all.putAll(offer.get());
        all.putAll(reserved);
        latest = all;
        steady = new TreeMap<>(all);
        steady.keySet().removeIf(FactKind::isChanging);
        return all;
    }

    /** As they were last measured. */
    public Map<String, String> latest() {
        return latest == null ? now() : latest;
    }

    /** Those that do not move by themselves. */
    public Map<String, String> steady() {
        if (latest == null) {
            now();
        }
        return steady;
    }

    /** Whether it is one that another bundle supplies, and has yet to since the start. */
    public boolean isUntold(String fact) {
        return supplied == null && isSupplied(fact);
    }

    /** Whether it could not be read: a disk may not be mounted yet, a plugin not start, or the labels be damaged. */
    public boolean isUnread(String fact) {
        if (!Labels.isReserved(fact)) {
            return labelsAreDamaged.getAsBoolean();
        }
        return fact.contains(".")
                && !latest().containsKey(fact)
                && (!isSupplied(fact) || latest().containsKey(fact.replaceFirst("^plugin", "left-out")));
    }

    private static boolean isSupplied(String fact) {
        return fact.startsWith("plugin.") || fact.startsWith("runtime.") || fact.startsWith("left-out.");
    }

    public void relabel(Map<String, String> current) {
        labels = () -> current;
        now();
    }

    public Facts doubtingLabelsWhile(BooleanSupplier damaged) {
        labelsAreDamaged = damaged;
        return this;
    }

    /** Where those come from that its settings give. */
    public void offer(Supplier<Map<String, String>> settings) {
        offer = settings;
    }

    /** Replaces those that say what deployments have set aside. */
    public void reserved(Map<String, String> sums) {
        reserved = sums;
    }

    /** Replaces those that other bundles have supplied. */
    public void supply(Map<String, String> theirs) {
        supplied = theirs;
        now();
    }
}
