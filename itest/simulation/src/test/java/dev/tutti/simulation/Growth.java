package dev.tutti.simulation;

import static dev.tutti.simulation.StagedFleet.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What passes the broker for each replica, in each of the events that concern them all. They read a value of one server's. */
final class Growth {
    /** For each replica, to and from the broker. */
    record Cost(double messages, double bytes) {
        @Override
        public String toString() {
            return "%.1f messages, %.0f bytes".formatted(messages, bytes);
        }
    }

    private static final int KEEPS_ALL = 0;
    private static final int KEEPS_NOTHING = 2;

    private final Map<String, Cost> costs = new LinkedHashMap<>();
    private final StagedFleet fleet;

    private Growth(StagedFleet fleet) {
        this.fleet = fleet;
    }

    /** By event. */
    static Map<String, Cost> costsAmong(int replicas) throws IOException {
        var world = new World(1);
        world.mostEvents = 10_000L * replicas;
        try (var fleet = new StagedFleet(world, Fault.NONE, replicas)) {
            return new Growth(fleet).live();
        }
    }

    /** The largest factor by which a replica costs more in the second fleet than in the first. */
    static double between(Map<String, Cost> few, Map<String, Cost> many) {
        return few.keySet().stream()
                .mapToDouble(event -> Math.max(
                        many.get(event).messages() / few.get(event).messages(),
                        many.get(event).bytes() / few.get(event).bytes()))
                .max()
                .orElseThrow();
    }

    private Map<String, Cost> live() {
        List<Gateway> early = fleet.gateways.subList(0, fleet.gateways.size() / 2);
        measure("half connect", () -> early.forEach(Gateway::start));
        Edition first = fleet.edition("Part", "one", "one");
        measure("they deploy", () -> deploy(first));
        measure("the broker is wiped", () -> fleet.network.crash(1_000, KEEPS_NOTHING));
        fleet.network.chunkDelay = 2_500;
        measure(
                "the rest join, and get the subgraph from siblings over slow links",
                () -> fleet.gateways.forEach(Gateway::start));
        fleet.judge.checkConverged(first);

        Edition second = fleet.edition("Part", "one", "two");
        measure("an update, on a broker that stalls", () -> {
            fleet.publish(second, "");
            fleet.network.busyUntil = fleet.world.now() + 10_000;
            follow();
        });
        long operations = operations();
        measure("the broker restarts, and stalls", () -> {
            fleet.network.crash(1_000, KEEPS_ALL);
            fleet.network.busyUntil = fleet.world.now() + 15_000;
        });
        assertThat(operations()).isEqualTo(operations);
        fleet.judge.checkConverged(second);
        return costs;
    }

    private void deploy(Edition edition) {
        fleet.publish(edition, "");
        follow();
    }

    private void follow() {
        assertThat(fleet.follow(fleet.desks.get(0), 5 * MINUTE).orElseThrow().succeeded())
                .isTrue();
    }

    private long operations() {
        return fleet.gateways.stream()
                .mapToLong(each -> each.workloads.begun.size())
                .sum();
    }

    private void measure(String event, Runnable cause) {
        long messages = fleet.network.traffic.getCount();
        long bytes = fleet.network.traffic.getSum();
        cause.run();
        fleet.world.run(2 * MINUTE);
        double replicas = fleet.replicas().size();
        costs.put(
                event,
                new Cost(
                        (fleet.network.traffic.getCount() - messages) / replicas,
                        (fleet.network.traffic.getSum() - bytes) / replicas));
    }
}
