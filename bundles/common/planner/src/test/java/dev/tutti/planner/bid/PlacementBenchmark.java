package dev.tutti.planner.bid;

import dev.tutti.planner.bid.Bazaar.Job;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Bids against the optimum. A placement costs the sum of its prices, as they are quoted when the deployments come in
 * their order. Only cases that can be placed in full count, so each that a method leaves short is its own fault.
 */
class PlacementBenchmark {
    private static final int CASES = 200;
    private static final long IMPOSSIBLE = Long.MAX_VALUE;

    private record Case(long seed, List<Map<String, String>> gateways, List<Job> jobs) {
        Means[] means() {
            return gateways.stream().map(Means::of).toArray(Means[]::new);
        }
    }

    @Test
    void costsBesideTheOptimumAndRoundRobin() {
        Map<Case, Long> optima = new LinkedHashMap<>();
        int contested = 0;
        for (long seed = Long.getLong("tutti.seed", 1); optima.size() < CASES; seed++) {
            Case drawn = draw(seed);
            long optimum = cheapest(drawn.jobs(), drawn.means(), 0, 0, 0, 0, IMPOSSIBLE);
            if (optimum != IMPOSSIBLE) {
                optima.put(drawn, optimum);
                contested += cost(drawn, eachAlone(drawn)) == IMPOSSIBLE ? 1 : 0;
            }
        }
        System.out.printf("%d cases; in %d the deployments' first choices do not fit together%n", CASES, contested);
        System.out.println("| Method | Placed in full | Over the optimum | Worst case | Cases within 5% |");
        report("bids, one deployment after another", optima, each -> bids(each, true));
        report("bids, all deployments at once", optima, each -> bids(each, false));
        report("round-robin", optima, PlacementBenchmark::roundRobin);
    }

    private static void report(String method, Map<Case, Long> optima, Function<Case, List<List<Integer>>> placing) {
        long paid = 0;
        long least = 0;
        List<Double> excesses = new ArrayList<>();
        for (Map.Entry<Case, Long> each : optima.entrySet()) {
            long cost = cost(each.getKey(), placing.apply(each.getKey()));
            if (cost != IMPOSSIBLE) {
                paid += cost;
                least += each.getValue();
                excesses.add(100.0 * cost / each.getValue() - 100);
            }
        }
        System.out.printf(
                "| %s | %d | %.1f%% | %.1f%% | %d |%n",
                method,
                excesses.size(),
                100.0 * paid / least - 100,
                excesses.stream().max(Double::compare).orElseThrow(),
                excesses.stream().filter(excess -> excess <= 5).count());
    }

    private static Case draw(long seed) {
        var random = new SplittableRandom(seed);
        List<Map<String, String>> gateways = new ArrayList<>();
        for (int left = random.nextInt(4, 8); left > 0; left--) {
            int cores = 2 << random.nextInt(3);
            int memory = 1_024 << random.nextInt(4);
            int disk = 16_384 << random.nextInt(4);
            gateways.add(Map.of(
                    "cores", "" + cores,
                    "load", "" + cores * random.nextInt(61) / 100.0,
                    "memory.total", "" + memory,
                    "memory.free", "" + memory * random.nextInt(50, 96) / 100,
                    "disk.size", "" + disk,
                    "disk.free", "" + disk * random.nextInt(40, 96) / 100,
                    "disk.kind", random.nextBoolean() ? "ssd" : "sd"));
        }
        List<Job> jobs = new ArrayList<>();
        for (int left = random.nextInt(3, 6); left > 0; left--) {
            var amounts = new Resources(
                    250L * random.nextInt(1, 9), 128L * random.nextInt(1, 13), 1_024L * random.nextInt(1, 13));
            List<String> storage = random.nextInt(5) == 0 ? List.of("ssd") : Needs.ANY_STORAGE;
            jobs.add(new Job(random.nextInt(1, 4), new Needs(amounts, storage, Map.of())));
        }
        return new Case(seed, gateways, jobs);
    }

    /** Tries every assignment, and leaves one only once it costs as much as the best so far. */
    private static long cheapest(List<Job> jobs, Means[] means, int job, int seated, int from, long spent, long best) {
        if (spent >= best || job == jobs.size()) {
            return Math.min(spent, best);
        } else if (seated == jobs.get(job).count()) {
            return cheapest(jobs, means, job + 1, 0, 0, spent, best);
        }
        Needs needs = jobs.get(job).needs();
        long least = best;
        for (int index = from; index < means.length; index++) {
            Means before = means[index];
            Quote quote = before.quote(needs);
            if (!quote.refuses()) {
                means[index] = before.after(needs.amounts(), 1);
                least = cheapest(jobs, means, job, seated + 1, index + 1, spent + quote.price(), least);
                means[index] = before;
            }
        }
        return least;
    }

    private static long cost(Case given, List<List<Integer>> holders) {
        Means[] means = given.means();
        long cost = 0;
        for (int job = 0; job < holders.size(); job++) {
            Needs needs = given.jobs().get(job).needs();
            for (int index : holders.get(job)) {
                Quote quote = means[index].quote(needs);
                if (quote.refuses()) {
                    return IMPOSSIBLE;
                }
                cost += quote.price();
                means[index] = means[index].after(needs.amounts(), 1);
            }
            if (holders.get(job).size() != given.jobs().get(job).count()) {
                return IMPOSSIBLE;
            }
        }
        return cost;
    }

    private static List<List<Integer>> bids(Case given, boolean inTurn) {
        var bazaar = new Bazaar(given.gateways(), new Random(given.seed()));
        List<List<Bazaar.Stand>> auctions = new ArrayList<>();
        for (Job job : given.jobs()) {
            auctions.add(bazaar.announce(job));
            bazaar.run(inTurn ? 30_000 : 0);
        }
        bazaar.run(60_000);
        return auctions.stream().map(Bazaar::holdersAmong).toList();
    }

    private static List<List<Integer>> eachAlone(Case given) {
        return given.jobs().stream()
                .map(job -> bids(new Case(given.seed(), given.gateways(), List.of(job)), true)
                        .get(0))
                .toList();
    }

    /** It passes over a gateway that has no room. */
    private static List<List<Integer>> roundRobin(Case given) {
        Means[] means = given.means();
        List<List<Integer>> all = new ArrayList<>();
        int next = 0;
        for (Job job : given.jobs()) {
            List<Integer> holders = IntStream.range(next, next + means.length)
                    .map(index -> index % means.length)
                    .filter(index -> !means[index].quote(job.needs()).refuses())
                    .limit(job.count())
                    .boxed()
                    .toList();
            holders.forEach(
                    index -> means[index] = means[index].after(job.needs().amounts(), 1));
            next = holders.isEmpty() ? next : holders.get(holders.size() - 1) + 1;
            all.add(holders);
        }
        return all;
    }
}
