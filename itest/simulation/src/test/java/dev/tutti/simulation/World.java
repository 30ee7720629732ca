package dev.tutti.simulation;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** Time, chance and the order of events. All of a run follows from its seed. */
final class World {
    private static final Instant EPOCH = Instant.parse("2027-06-01T00:00:00Z");

    private record Event(long at, long order, Runnable action) {}

    final Random random;

    long mostEvents = 2_000_000;

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private final List<String> trace = new ArrayList<>();
    private long now;
    private long scheduled;

    World(long seed) {
        // Neighbouring seeds would begin alike.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    long now() {
        return now;
    }

    Instant date() {
        return EPOCH.plusMillis(now);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    /** Mostly short, and now and then up to the limit. */
    long delay(long longest) {
        return (long) Math.pow((double) longest, random.nextDouble());
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    void after(long millis, Runnable action) {
        if (++scheduled > mostEvents) {
            throw new Violation("the fleet never comes to rest");
        }
        events.add(new Event(now + millis, scheduled, action));
    }

    /** Lets time pass until the condition holds, for at most so long. */
    void run(long millis, BooleanSupplier done) {
        long until = now + millis;
        while (!done.getAsBoolean()) {
            if (events.isEmpty() || events.peek().at() > until) {
                now = Math.max(now, until);
                return;
            }
            Event next = events.remove();
            now = Math.max(now, next.at());
            next.action().run();
        }
    }

    void run(long millis) {
        run(millis, () -> false);
    }

    void trace(Object who, String what) {
        trace.add(now + " " + who + " " + what);
    }

    List<String> trace() {
        return trace;
    }
}
