package dev.tutti.planner.bid;

import dev.tutti.planner.unit.Terms;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What some nodes need of the instance that runs them. A subgraph has a policy with those of each node.
 *
 * @param storage the kinds of disk that will do
 * @param latencies by agent, the longest round trip to it in milliseconds
 */
public record Needs(Resources amounts, List<String> storage, Map<String, Long> latencies) {
    /** Begins the name of such a policy. */
    public static final String PREFIX = "tutti.needs.";

    static final List<String> ANY_STORAGE = List.of("ssd", "emmc", "sd", "hdd");
    public static final Needs NONE = of(Resources.NONE);

    public static Needs of(Resources amounts) {
        return new Needs(amounts, ANY_STORAGE, Map.of());
    }

    public Needs plus(Needs other) {
        Map<String, Long> tightest = new TreeMap<>(latencies);
        other.latencies.forEach((peer, millis) -> tightest.merge(peer, millis, Math::min));
        return new Needs(
                amounts.plus(other.amounts),
                storage.stream().filter(other.storage::contains).toList(),
                tightest);
    }

    /** Of one that has some of the amounts already, and is not judged by its latency again. */
    public Needs beyond(Resources reserved) {
        return new Needs(amounts.beyond(reserved), storage, Map.of());
    }

    /** In the user's words; nothing if there are none. */
    public String describe() {
        List<String> parts = new ArrayList<>();
        if (amounts.cpus() > 0) {
            parts.add(Resources.cores(amounts.cpus()) + (amounts.cpus() == 1_000 ? " core" : " cores"));
        }
        if (amounts.memory() > 0) {
            parts.add(amounts.memory() + " MiB of memory");
        }
        if (amounts.disk() > 0) {
            parts.add(amounts.disk() + " MiB of disk");
        }
        if (isParticular()) {
            parts.add(kinds());
        }
        latencies.forEach((peer, millis) -> parts.add(millis + " ms to " + peer));
        return String.join(", ", parts);
    }

    boolean isParticular() {
        return !storage.containsAll(ANY_STORAGE);
    }

    String kinds() {
        return storage.isEmpty() ? "kinds of storage that exclude each other" : String.join(" or ", storage);
    }

    Policy asPolicyFor(String node) {
        Map<String, Value> values = new TreeMap<>(Map.of(
                "millicores", new Value.Whole(amounts.cpus()),
                "memory_mib", new Value.Whole(amounts.memory()),
                "disk_mib", new Value.Whole(amounts.disk())));
        if (isParticular()) {
            values.put(
                    "storage",
                    new Value.Items(storage.stream().<Value>map(Value.Text::new).toList()));
        }
        Map<String, Value> peers = new TreeMap<>();
        latencies.forEach((peer, millis) -> peers.put(peer, new Value.Whole(millis)));
        if (!peers.isEmpty()) {
            values.put("latency_ms", new Value.Entries(peers));
        }
        Map<String, Parameter> properties = new TreeMap<>();
        values.forEach((name, value) -> properties.put(name, new Parameter(Kind.of(value), value, Terms.NOWHERE)));
        return new Policy(
                PREFIX + node,
                Type.of("tutti.policies.Reservation"),
                List.of(node),
                properties,
                List.of(),
                Terms.NOWHERE);
    }

    /** Another organisation may have written the policy, and a negative need would free what others have reserved. */
    static Needs in(Policy policy) {
        Map<String, Long> latencies = new TreeMap<>();
        if (value(policy, "latency_ms") instanceof Value.Entries peers) {
            peers.entries().forEach((peer, millis) -> latencies.put(peer, amount(millis)));
        }
        return new Needs(
                new Resources(
                        amount(value(policy, "millicores")),
                        amount(value(policy, "memory_mib")),
                        amount(value(policy, "disk_mib"))),
                storageIn(value(policy, "storage")),
                latencies);
    }

    static List<String> storageIn(Value kinds) {
        return kinds instanceof Value.Items listed
                ? ANY_STORAGE.stream()
                        .filter(kind -> listed.items().contains(new Value.Text(kind)))
                        .toList()
                : ANY_STORAGE;
    }

    static Value value(Policy policy, String name) {
        Parameter given = policy.properties().get(name);
        return given != null && given.value() instanceof Value value ? value : Value.NULL;
    }

    private static long amount(Value value) {
        return value instanceof Value.Whole number ? Math.max(0, Math.min(number.value(), Resources.MOST)) : 0;
    }
}
