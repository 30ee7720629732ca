package dev.tutti.planner.reconcile;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;

/** When units are next due, in milliseconds on a clock that never goes back. None of it outlasts the agent. */
final class Alarms {
    private static final long FIRST_RETRY = 1_000;
    private static final long LONGEST_RETRY = 300_000;

    private record Alarm(long at, String unit) {}

    private final Map<String, Alarm> byUnit = new HashMap<>();
    private final TreeSet<Alarm> inOrder =
            new TreeSet<>(Comparator.comparingLong(Alarm::at).thenComparing(Alarm::unit));
    private final Map<String, Long> retryDelays = new HashMap<>();
    private final Map<String, Long> graceEnds = new HashMap<>();

    boolean isDue(String unit) {
        return !byUnit.containsKey(unit);
    }

    long next() {
        return inOrder.isEmpty() ? Long.MAX_VALUE : inOrder.first().at();
    }

    void ring(long now, Consumer<String> wake) {
        while (next() <= now) {
            String unit = inOrder.first().unit();
            clear(unit);
            wake.accept(unit);
        }
    }

    void set(String unit, long at) {
        clear(unit);
        var alarm = new Alarm(at, unit);
        byUnit.put(unit, alarm);
        inOrder.add(alarm);
    }

    void clear(String unit) {
        Alarm alarm = byUnit.remove(unit);
        if (alarm != null) {
            inOrder.remove(alarm);
        }
    }

    void backOff(String unit, long now) {
        set(unit, now + retryDelays.merge(unit, FIRST_RETRY, (last, first) -> Math.min(2 * last, LONGEST_RETRY)));
    }

    /** Sets the alarm for another first check, and returns true, unless the unit's grace has run out. */
    boolean checkAgain(String unit, long now, Duration grace) {
        if (now >= graceEnds.computeIfAbsent(unit, any -> now + grace.toMillis())) {
            return false;
        }
        set(unit, now + FIRST_RETRY / 2);
        return true;
    }

    void endGrace(String unit) {
        graceEnds.remove(unit);
    }

    void resetBackOff(String unit) {
        retryDelays.remove(unit);
    }
}
