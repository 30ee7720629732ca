package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Signals;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The signals of this agent's units and of its peers. It notes which unit looked at what, so that a change wakes
 * only those that it concerns, and the cost of a deployment grows no faster than its size.
 */
final class Board {
    /** Given by each unit that has to go before new ones are created. */
    static final String MAKING_ROOM = "making room";

    private final Map<String, Map<String, Signal>> byUnit = new HashMap<>();
    private final Map<String, Map<String, Signal>> local = new LinkedHashMap<>();
    private final Map<String, Map<String, PeerView>> views = new TreeMap<>();
    private final Map<String, PeerView> deserted = new TreeMap<>();
    private final Map<String, String> known = new LinkedHashMap<>();
    private final Map<String, String> newlyKnown = new LinkedHashMap<>();
    private final Set<String> changed = new LinkedHashSet<>();
    private final Map<String, Set<String>> watchers = new HashMap<>();
    private final Set<String> woken = new LinkedHashSet<>();
    private String reader = "";

    void wake(String unit) {
        woken.add(unit);
    }

    /** The next unit to look at. Whatever is read until the next call is read on its behalf. */
    @Nullable
    String nextWoken() {
        Iterator<String> waiting = woken.iterator();
        if (!waiting.hasNext()) {
            return null;
        }
        reader = waiting.next();
        waiting.remove();
        return reader;
    }

    void watch(String key) {
        watchers.computeIfAbsent(key, any -> new LinkedHashSet<>()).add(reader);
    }

    void fire(String key) {
        Set<String> watching = watchers.remove(key);
        if (watching != null) {
            woken.addAll(watching);
        }
    }

    /** Replaces all that a unit gives. */
    void post(String unit, Map<String, Signal> signals) {
        Map<String, Signal> before = signals.isEmpty() ? byUnit.remove(unit) : byUnit.put(unit, signals);
        compare(before == null ? Map.of() : before, signals, (key, signal) -> {
            Map<String, Signal> givers = local.computeIfAbsent(key, any -> new LinkedHashMap<>());
            if (signal != null) {
                givers.put(unit, signal);
            } else if (givers.remove(unit) != null && givers.isEmpty()) {
                local.remove(key);
            }
            changed.add(key);
            // Thousands may make room while thousands wait, who care only for the last one to finish.
            if (!key.equals(MAKING_ROOM) || givers.isEmpty()) {
                fire(key);
            }
        });
    }

    /** Returns whether this is news. */
    boolean hear(PeerView view) {
        Map<String, PeerView> instances = views.computeIfAbsent(view.peer(), any -> new TreeMap<>());
        PeerView before = view.hasLeft() ? instances.remove(view.instance()) : instances.put(view.instance(), view);
        if (instances.isEmpty()) {
            deserted.put(view.peer(), view);
        } else {
            deserted.remove(view.peer());
        }
        compare(before == null ? Map.of() : before.signals(), view.signals(), (key, signal) -> fire(key));
        if (before == null || before.revision() != view.revision()) {
            fire(view.peer());
        }
        return !view.equals(before);
    }

    private void compare(
            Map<String, Signal> before, Map<String, Signal> after, BiConsumer<String, @Nullable Signal> each) {
        before.forEach((key, signal) -> {
            if (!after.containsKey(key)) {
                if (Signals.isValue(key) && !signal.value().equals(known.put(key, signal.value()))) {
                    newlyKnown.put(key, signal.value());
                }
                each.accept(key, null);
            }
        });
        after.forEach((key, signal) -> {
            if (!signal.equals(before.get(key))) {
                each.accept(key, signal);
            }
        });
    }

    /** A signal as this agent's units give it. */
    Collection<Signal> local(String key) {
        watch(key);
        return local.getOrDefault(key, Map.of()).values();
    }

    /** A signal as a peer's instances give it. */
    List<Signal> remote(String key, String peer) {
        watch(key);
        return views.getOrDefault(peer, Map.of()).values().stream()
                .map(view -> view.signals().get(key))
                .filter(Objects::nonNull)
                .toList();
    }

    boolean givenAnywhere(String key, long since) {
        return Stream.concat(local(key).stream(), views.keySet().stream().flatMap(peer -> remote(key, peer).stream()))
                .anyMatch(signal -> signal.revision() >= since);
    }

    Collection<PeerView> viewsOf(String peer) {
        watch(peer);
        return views.getOrDefault(peer, Map.of()).values();
    }

    @Nullable
    PeerView viewOf(String instance) {
        return views.values().stream()
                .map(instances -> instances.get(instance))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Whether a peer has had instances, and all of them have left. */
    boolean isDeserted(String peer) {
        return deserted.containsKey(peer);
    }

    /** All that has to be heard again to make the same board. */
    List<PeerView> views() {
        Stream<PeerView> present = views.values().stream().flatMap(instances -> instances.values().stream());
        return Stream.concat(deserted.values().stream(), present).toList();
    }

    /** A signal as peers get it. A hold lingers only if all its holders do. */
    @Nullable
    Signal outward(String key) {
        return local.getOrDefault(key, Map.of()).values().stream()
                .min(Comparator.comparing(Signal::value))
                .orElse(null);
    }

    Map<String, String> known() {
        return known;
    }

    Map<String, String> drainKnown() {
        var drained = new LinkedHashMap<>(newlyKnown);
        newlyKnown.clear();
        return drained;
    }

    List<String> drainChanged() {
        List<String> drained = List.copyOf(changed);
        changed.clear();
        return drained;
    }
}
