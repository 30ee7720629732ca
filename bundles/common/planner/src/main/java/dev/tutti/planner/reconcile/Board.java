package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.planner.unit.Signals;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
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
    private final Map<String, Replicas> peers = new TreeMap<>();
    /** The same instances again, by the patterns that have been asked about. */
    private final Map<String, Replicas> patterns = new TreeMap<>();

    private final Set<String> awaitingCensus = new TreeSet<>();
    private final Map<String, String> known = new LinkedHashMap<>();
    private final Map<String, String> newlyKnown = new LinkedHashMap<>();
    private final Set<String> changed = new LinkedHashSet<>();
    private final Map<String, Set<String>> watchers = new HashMap<>();
    private final Set<String> woken = new LinkedHashSet<>();
    private String reader = "";
    private long time;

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
        post(unit, signals, changed::add);
    }

    /** The same, but peers hear of it only after {@link #tell}, unless a signal is withdrawn. */
    void postQuietly(String unit, Map<String, Signal> signals) {
        post(unit, signals, key -> {
            if (!signals.containsKey(key)) {
                changed.add(key);
            }
        });
    }

    void tell(String unit) {
        changed.addAll(byUnit.getOrDefault(unit, Map.of()).keySet());
    }

    private void post(String unit, Map<String, Signal> signals, Consumer<String> news) {
        Map<String, Signal> before = signals.isEmpty() ? byUnit.remove(unit) : byUnit.put(unit, signals);
        compare(before == null ? Map.of() : before, signals, any -> true, (key, signal) -> {
            Map<String, Signal> givers = local.computeIfAbsent(key, any -> new LinkedHashMap<>());
            if (signal != null) {
                givers.put(unit, signal);
            } else if (givers.remove(unit) != null && givers.isEmpty()) {
                local.remove(key);
            }
            news.accept(key);
            // Thousands may make room while thousands wait, who care only for the last one to finish.
            if (!key.equals(MAKING_ROOM) || givers.isEmpty()) {
                fire(key);
            }
        });
    }

    /** Returns whether this is news. Of the values that it withdraws, those that it is believed about are remembered. */
    boolean hear(PeerView view, Predicate<String> believed) {
        PeerView before = replicas(view.peer()).put(view);
        List<String> names = new ArrayList<>(List.of(view.peer()));
        patterns.forEach((pattern, replicas) -> {
            if (AgentPattern.covers(pattern, view.peer())) {
                replicas.put(view);
                names.add(pattern);
            }
        });
        names.stream().filter(name -> watchers.containsKey(censusKey(name))).forEach(awaitingCensus::add);
        compare(before == null ? Map.of() : before.signals(), view.signals(), believed, (key, signal) -> fire(key));
        if (before == null || before.revision() != view.revision()) {
            names.forEach(this::fire);
        }
        return !view.equals(before);
    }

    private void compare(
            Map<String, Signal> before,
            Map<String, Signal> after,
            Predicate<String> believed,
            BiConsumer<String, @Nullable Signal> each) {
        before.forEach((key, signal) -> {
            if (!after.containsKey(key)) {
                if (Signals.isValue(key)
                        && believed.test(key)
                        && !signal.value().equals(known.put(key, signal.value()))) {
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

    /** The instances of a peer, to be asked about one signal. */
    Replicas remote(String key, String peer) {
        watch(key);
        return replicas(peer);
    }

    /** The instances of a peer, to be asked how far they are. */
    Replicas progressOf(String peer) {
        return remote(peer, peer);
    }

    private Replicas replicas(String peer) {
        return AgentPattern.is(peer)
                ? patterns.computeIfAbsent(peer, this::covered)
                : peers.computeIfAbsent(peer, any -> new Replicas());
    }

    private Replicas covered(String pattern) {
        var all = new Replicas();
        views().stream()
                .filter(view -> AgentPattern.covers(pattern, view.peer()))
                .forEach(all::put);
        return all;
    }

    /** It may be a moment old. The reader is woken for the next. */
    Census census(String peer) {
        Replicas replicas = remote(censusKey(peer), peer);
        Census census = replicas.census(time);
        if (replicas.censusDue() != Long.MAX_VALUE) {
            awaitingCensus.add(peer);
        }
        return census;
    }

    /** For a reader of only these signals, which a report about others must not wake: there may be thousands of both. */
    Census census(String peer, List<String> signals) {
        Replicas replicas = replicas(peer);
        Census census = replicas.census(time);
        if (replicas.censusDue() != Long.MAX_VALUE) {
            return census(peer);
        }
        // For instances that come, go or take up another revision.
        watch(peer);
        signals.forEach(this::watch);
        return census;
    }

    private static String censusKey(String peer) {
        return "census " + peer;
    }

    void ring(long now) {
        time = now;
        for (String peer : List.copyOf(awaitingCensus)) {
            long due = replicas(peer).censusDue();
            if (due <= now) {
                fire(censusKey(peer));
            }
            if (due <= now || due == Long.MAX_VALUE) {
                awaitingCensus.remove(peer);
            }
        }
    }

    long nextAlarm() {
        long next = Long.MAX_VALUE;
        for (String peer : awaitingCensus) {
            next = Math.min(next, Math.max(time, replicas(peer).censusDue()));
        }
        return next;
    }

    boolean givenAnywhere(String key, long since) {
        Stream<Signal> remote = peers.values().stream().flatMap(each -> Stream.ofNullable(each.newest(key)));
        return Stream.concat(local(key).stream(), remote).anyMatch(signal -> signal.revision() >= since);
    }

    @Nullable
    PeerView viewOf(String instance) {
        return peers.values().stream()
                .flatMap(each -> Stream.ofNullable(each.viewOf(instance)))
                .findFirst()
                .orElse(null);
    }

    /** All that has to be heard again to make the same board. */
    List<PeerView> views() {
        return peers.values().stream().flatMap(Replicas::views).toList();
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
