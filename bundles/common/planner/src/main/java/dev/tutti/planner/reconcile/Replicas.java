package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Signals;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the instances of one peer say. It is kept in order, so that no question about them has to visit them all. */
final class Replicas {
    /** What changes within so many milliseconds of a census waits for the next. That is what makes batches. */
    private static final long CENSUS_GAP = 1_000;

    private record Given(String key, String value, long revision, String instance) {
        Signal signal() {
            return new Signal(revision, value);
        }
    }

    private static final Comparator<Given> BY_KEY = Comparator.comparing(Given::key);
    private static final Comparator<Given> NEWEST_FIRST =
            Comparator.comparingLong(Given::revision).reversed().thenComparing(Given::instance);

    private final NavigableMap<String, PeerView> views = new TreeMap<>();
    private final NavigableSet<Given> byRevision = new TreeSet<>(BY_KEY.thenComparing(NEWEST_FIRST));
    private final NavigableSet<Given> byValue =
            new TreeSet<>(BY_KEY.thenComparing(Given::value).thenComparing(NEWEST_FIRST));
    private final NavigableSet<PeerView> byProgress =
            new TreeSet<>(Comparator.comparingLong(PeerView::revision).thenComparing(PeerView::instance));
    private final NavigableSet<PeerView> bySetback =
            new TreeSet<>(Comparator.comparingLong(Replicas::givenUp).thenComparing(PeerView::instance));
    private @Nullable PeerView lastToLeave;
    private Census census = new Census(views);
    private boolean stirred;
    private long nextCensus = Long.MIN_VALUE;

    /** Returns what the instance said before. */
    @Nullable
    PeerView put(PeerView view) {
        String instance = view.instance();
        PeerView before = view.hasLeft() ? views.remove(instance) : views.put(instance, view);
        Map<String, Signal> former = before == null ? Map.of() : before.signals();
        for (NavigableSet<Given> index : List.of(byRevision, byValue)) {
            onlyIn(former, view.signals(), instance).forEach(index::remove);
            onlyIn(view.signals(), former, instance).forEach(index::add);
        }
        for (NavigableSet<PeerView> index : List.of(byProgress, bySetback)) {
            Stream.ofNullable(before).forEach(index::remove);
            Stream.ofNullable(views.get(instance)).forEach(index::add);
        }
        lastToLeave = views.isEmpty() ? view : null;
        stirred |= !view.equals(before);
        return before;
    }

    private static Stream<Given> onlyIn(Map<String, Signal> these, Map<String, Signal> others, String instance) {
        return these.entrySet().stream()
                .filter(each -> !each.getValue().equals(others.get(each.getKey())))
                .map(each -> new Given(
                        each.getKey(), each.getValue().value(), each.getValue().revision(), instance));
    }

    @Nullable
    PeerView viewOf(String instance) {
        return views.get(instance);
    }

    /** All that has to be heard again to know the same. */
    Stream<PeerView> views() {
        return Stream.concat(Stream.ofNullable(lastToLeave), views.values().stream());
    }

    /** Whether there have been instances, and all of them have left. */
    boolean isDeserted() {
        return lastToLeave != null;
    }

    /** A signal as the instance that is furthest ahead gives it. */
    @Nullable
    Signal newest(String key) {
        Given first = byRevision.ceiling(new Given(key, "", Long.MAX_VALUE, ""));
        return first != null && first.key().equals(key) ? first.signal() : null;
    }

    /** The same among those that give it this value. */
    @Nullable
    Signal newest(String key, String value) {
        Given first = byValue.ceiling(new Given(key, value, Long.MAX_VALUE, ""));
        return first != null && first.key().equals(key) && first.value().equals(value) ? first.signal() : null;
    }

    /** A signal with the least of the values that it is given. */
    @Nullable
    Signal least(String key, Set<String> absent) {
        for (Given each : byValue.tailSet(new Given(key, "", Long.MAX_VALUE, ""))) {
            if (!each.key().equals(key) || !isAmong(absent, requireNonNull(views.get(each.instance())))) {
                return each.key().equals(key) ? each.signal() : null;
            }
        }
        return null;
    }

    /** The instance that is furthest behind. */
    @Nullable
    PeerView hindmost(Set<String> absent) {
        return byProgress.stream()
                .filter(view -> !isAmong(absent, view))
                .findFirst()
                .orElse(null);
    }

    private static boolean isAmong(Set<String> names, PeerView view) {
        return names.contains(view.instance()) || names.contains(view.peer());
    }

    boolean anyHasTakenUp(long revision) {
        return !byProgress.isEmpty() && byProgress.last().revision() >= revision;
    }

    boolean allHaveTurnedBack(long since) {
        return !bySetback.isEmpty() && givenUp(bySetback.first()) >= since;
    }

    private static long givenUp(PeerView view) {
        Signal turned = view.signals().get(Signals.TURNED_BACK);
        return turned == null ? -1 : turned.revision();
    }

    /** When the census is next worth taking. A lone instance has nobody to make a batch with, and is not held up. */
    long censusDue() {
        if (!stirred) {
            return Long.MAX_VALUE;
        }
        return views.size() <= 1 && census.views().size() <= 1 ? Long.MIN_VALUE : nextCensus;
    }

    Census census(long time) {
        if (censusDue() <= time) {
            census = new Census(views);
            stirred = false;
            nextCensus = time + CENSUS_GAP;
        }
        return census;
    }
}
