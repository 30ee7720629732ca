package dev.tutti.planner.reconcile;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Bounds how often the triggers on feeds fire, since each firing is journalled and audited. */
final class Rationing {
    private static final long PACE = 20_000;
    private static final int BURST = 6;

    private final Map<String, Throttle> throttles = new HashMap<>();
    private final Map<String, String> firedFor = new HashMap<>();
    private final Alarms alarms = new Alarms();
    private long time;

    void ring(long now, Consumer<String> wake) {
        time = now;
        alarms.ring(now, key -> wake.accept(key.substring(0, key.lastIndexOf('\n'))));
    }

    long nextAlarm() {
        return alarms.next();
    }

    boolean hasFiredFor(String key, String event) {
        return event.equals(firedFor.get(key));
    }

    /** Whether it may fire now. If not, its unit is woken when it may. */
    boolean admits(String unit, String key, String event) {
        Throttle throttle = throttles.computeIfAbsent(key, any -> new Throttle(PACE, BURST));
        if (time < throttle.freeAt()) {
            alarms.set(unit + "\n" + key.replace('\n', ' '), throttle.freeAt());
            return false;
        }
        throttle.take(time, 1);
        firedFor.put(key, event);
        return true;
    }

    /** An action that has failed is tried again, but seldom. */
    void failed(String key) {
        firedFor.remove(key);
        Stream.ofNullable(throttles.get(key)).forEach(throttle -> throttle.exhaust(time));
    }
}
