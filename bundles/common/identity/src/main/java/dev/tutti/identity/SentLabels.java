package dev.tutti.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The labels that an admin has set for an agent's instances. They lie over all others, and an empty value takes one
 * away.
 *
 * @param byInstance those under {@link Instance#ALL} are for each
 */
public record SentLabels(Map<String, Labels> byInstance) {
    public static final String FILE = "sent-labels.json";
    public static final SentLabels NONE = new SentLabels(Map.of());

    /** Labels go into the agent's will, for which MQTT has 64 KiB. */
    private static final int MOST = 48;

    private static final int LONGEST = 200;

    public SentLabels {
        byInstance = Collections.unmodifiableMap(new TreeMap<>(byInstance));
    }

    public Labels of(String instance) {
        Map<String, String> labels = new TreeMap<>(own(Instance.ALL));
        labels.putAll(own(instance));
        return new Labels(labels);
    }

    /** A change for all undoes what was said of those labels for single ones. */
    public SentLabels with(String instance, Map<String, String> changes) {
        changes.forEach(SentLabels::check);
        Map<String, Labels> next = new TreeMap<>(byInstance);
        for (String each : instance.equals(Instance.ALL) ? byInstance.keySet() : Set.<String>of()) {
            Map<String, String> kept = new TreeMap<>(own(each));
            kept.keySet().removeAll(changes.keySet());
            next.put(each, new Labels(kept));
        }
        Map<String, String> changed = new TreeMap<>(own(instance));
        changed.putAll(changes);
        if (changed.size() > MOST) {
            throw new IllegalArgumentException(
                    "at most " + MOST + " labels can be set or removed for one instance, and as many for all");
        }
        next.put(instance, new Labels(changed));
        next.values().removeIf(labels -> labels.values().isEmpty());
        return new SentLabels(next);
    }

    private Map<String, String> own(String instance) {
        return byInstance.getOrDefault(instance, new Labels(Map.of())).values();
    }

    private static void check(String name, String value) {
        Labels.checkName(name);
        if (value.getBytes(UTF_8).length > LONGEST || value.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(
                    "the value of the label '" + name + "' must be one line of up to " + LONGEST + " bytes");
        }
    }
}
