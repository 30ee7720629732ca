package dev.tutti.planner.bid;

import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an instance has to offer, and so what it asks for work. It is made of facts alone, so that a plan's forecast
 * and the instance's bid are the same sum.
 *
 * @param room what is neither in use nor reserved
 * @param load in percent of its cores
 * @param placements how many groups it has won
 */
public record Means(Resources total, Resources room, int load, String storage, int placements, Weights weights) {
    private static final int DEAREST = 1_000_000_000;

    /** From its settings: a sum that is added, and what load and fullness are multiplied by. */
    public record Weights(double base, double load, double fullness) {}

    public static Means of(Map<String, String> facts) {
        Resources measured = amounts(facts, "cores", "memory.total", "disk.size", Resources.NONE);
        Resources total = amounts(facts, "capacity.cpus", "capacity.memory", "capacity.disk", measured);
        Resources free = freeIn(facts).atLeast(new Resources(total.cpus(), 0, 0));
        Resources pool = amounts(facts, "", Reservations.MEMORY_POOL, Reservations.DISK_POOL, Resources.NONE);
        Resources reserved = amounts(facts, Reservations.CPUS, Reservations.MEMORY, Reservations.DISK, Resources.NONE);
        return new Means(
                total,
                pool.atLeast(free).atMost(total).beyond(reserved).atMost(free),
                (int) Math.round(100 * number(facts, "load", 0) / Math.max(1, number(facts, "cores", 1))),
                facts.getOrDefault("disk.kind", ""),
                (int) number(facts, Reservations.PLACEMENTS, 0),
                new Weights(
                        number(facts, "price.base", 0),
                        number(facts, "price.load", 1),
                        number(facts, "price.fullness", 1)));
    }

    static Resources freeIn(Map<String, String> facts) {
        return amounts(facts, "", "memory.free", "disk.free", Resources.NONE);
    }

    private static Resources amounts(
            Map<String, String> facts, String cpus, String memory, String disk, Resources otherwise) {
        return new Resources(
                Math.round(1_000 * number(facts, cpus, otherwise.cpus() / 1_000.0)),
                (long) number(facts, memory, (double) otherwise.memory()),
                (long) number(facts, disk, (double) otherwise.disk()));
    }

    private static double number(Map<String, String> facts, String name, double otherwise) {
        String text = facts.getOrDefault(name, "");
        return text.matches("\\d{1,12}(\\.\\d{1,9})?") ? Double.parseDouble(text) : otherwise;
    }

    /** Once it has taken on more. */
    public Means after(Resources taken, int won) {
        return new Means(total, room.beyond(taken), load, storage, placements + won, weights);
    }

    /** For needs that have no latency, or whose latency is not to be judged. */
    public Quote quote(Needs needs) {
        return quote(needs, any -> 0L);
    }

    /** {@code roundTrips} gives the milliseconds to an agent and back, or null if that has not answered. */
    public Quote quote(Needs needs, Function<String, @Nullable Long> roundTrips) {
        Resources amounts = needs.amounts();
        if (amounts.cpus() > room.cpus()) {
            return lacking("CPU", Resources.cores(amounts.cpus()), Resources.cores(room.cpus()));
        } else if (amounts.memory() > room.memory()) {
            return lacking("memory", amounts.memory() + " MiB", room.memory() + " MiB");
        } else if (amounts.disk() > room.disk()) {
            return lacking("disk", amounts.disk() + " MiB", room.disk() + " MiB");
        } else if (needs.isParticular() && !needs.storage().contains(storage)) {
            return Quote.refusing(
                    "the wrong kind of storage",
                    "needs " + needs.kinds() + ", has " + (storage.isEmpty() ? "an unknown kind" : storage));
        }
        for (Map.Entry<String, Long> limit : needs.latencies().entrySet()) {
            Long millis = roundTrips.apply(limit.getKey());
            if (millis == null) {
                return Quote.refusing("no answer from " + limit.getKey(), "");
            } else if (millis > limit.getValue()) {
                return Quote.refusing(
                        "too far from " + limit.getKey(), "needs " + limit.getValue() + " ms, has " + millis + " ms");
            }
        }
        return price(room.beyond(amounts));
    }

    private static Quote lacking(String what, String needed, String left) {
        return Quote.refusing("too little " + what, "needs " + needed + " more, has " + left + " left");
    }

    /** Each placement counts, since work that states no needs would else all go to one instance before its load shows. */
    private Quote price(Resources left) {
        double fullness = (taken(left.cpus(), total.cpus())
                        + taken(left.memory(), total.memory())
                        + taken(left.disk(), total.disk()))
                / 3;
        long base = Math.round(weights.base());
        long forLoad = Math.round(weights.load() * load);
        long forFullness = Math.round(weights.fullness() * fullness);
        return new Quote(
                (int) Math.min((double) base + forLoad + forFullness + placements, DEAREST),
                "",
                (base == 0 ? "" : "base " + base + " + ") + "load " + forLoad + " + fullness " + forFullness
                        + (placements == 0 ? "" : " + placements " + placements));
    }

    private static double taken(long left, long all) {
        return all == 0 ? 0 : 100.0 * (all - left) / all;
    }
}
