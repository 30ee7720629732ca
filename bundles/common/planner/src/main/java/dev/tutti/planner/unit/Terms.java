package dev.tutti.planner.unit;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.bid.Lot;
import dev.tutti.planner.bid.Needs;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a subgraph says beyond its nodes. It is written as policies, so that a subgraph stays plain TOSCA.
 *
 * @param cyclic see {@link Scope}
 * @param entangled the units that wait for each other's attributes in turn, by name
 * @param exchanges by peer
 */
public record Terms(
        Set<String> own,
        Set<String> cyclic,
        Set<String> entangled,
        Map<String, String> digests,
        Map<String, Exchange> exchanges) {
    private static final int SLOT_WORDS = 4;
    private static final Type SUBGRAPH = Type.of("tutti.policies.Subgraph");
    private static final Type EXCHANGE = Type.of("tutti.policies.Exchange");
    public static final Type PROXY = Type.of("tutti.nodes.Proxy");
    public static final Position NOWHERE = new Position("subgraph", 1, 1);

    public static Terms of(Topology subgraph) {
        Policy general = subgraph.policies().stream()
                .filter(policy -> policy.type().equals(SUBGRAPH))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("this template is not a subgraph"));
        Map<String, Exchange> exchanges = new TreeMap<>();
        for (Policy policy : subgraph.policies()) {
            if (policy.type().equals(EXCHANGE)) {
                exchanges.put(
                        property(policy, "peer").text(),
                        new Exchange(
                                items(policy, "awaits", Value::text),
                                items(policy, "reads", Terms::slot),
                                items(policy, "announces", Value::text),
                                releases(policy),
                                sends(policy)));
            }
        }
        Set<String> own = new LinkedHashSet<>();
        subgraph.groups().values().forEach(group -> own.addAll(group.members()));
        Map<String, String> digests = new HashMap<>();
        if (property(general, "digests") instanceof Value.Entries listed) {
            listed.entries().forEach((file, digest) -> digests.put(file, digest.text()));
        }
        return new Terms(
                own,
                items(general, "cyclic", Value::text),
                items(general, "entangled", Value::text),
                digests,
                exchanges);
    }

    /** For a subgraph that has none, this loads no class. */
    public static List<Lot> lotsOf(Topology subgraph, Lineage lineage) {
        boolean any =
                subgraph.policies().stream().anyMatch(policy -> policy.name().startsWith(Needs.PREFIX))
                        || subgraph.groups().values().stream()
                                .anyMatch(group -> group.properties().containsKey(TuttiTypes.COUNT));
        return any ? Lot.in(subgraph, lineage) : List.of();
    }

    public Scope scope() {
        Set<String> nodes = new HashSet<>();
        Set<Slot> attributes = new HashSet<>();
        for (Exchange exchange : exchanges.values()) {
            nodes.addAll(exchange.awaits());
            attributes.addAll(exchange.reads());
        }
        return new Scope(own, nodes, attributes, cyclic, digests);
    }

    public List<Policy> policies() {
        Map<String, Value> files = new TreeMap<>();
        digests.forEach((file, digest) -> files.put(file, new Value.Text(digest)));
        Map<String, Parameter> general = new LinkedHashMap<>();
        general.put("digests", new Parameter(Kind.MAP, new Value.Entries(files), NOWHERE));
        put(general, "cyclic", cyclic, Value.Text::new);
        put(general, "entangled", entangled, Value.Text::new);
        List<Policy> policies = new ArrayList<>();
        policies.add(new Policy("tutti.subgraph", SUBGRAPH, List.of(), general, List.of(), NOWHERE));
        exchanges.forEach((peer, exchange) -> {
            Map<String, Parameter> properties = new LinkedHashMap<>();
            properties.put("peer", new Parameter(Kind.STRING, new Value.Text(peer), NOWHERE));
            put(properties, "awaits", exchange.awaits(), Value.Text::new);
            put(properties, "reads", exchange.reads(), slot -> value(slot, List.of()));
            put(properties, "announces", exchange.announces(), Value.Text::new);
            Set<Value> releases = new LinkedHashSet<>();
            exchange.releases()
                    .forEach((slot, parts) -> parts.paths().forEach(path -> releases.add(value(slot, path))));
            put(properties, "releases", releases, release -> release);
            Set<Value> sends = new LinkedHashSet<>();
            exchange.sends().forEach((slot, sent) -> sends.add(value(slot, List.of(sent))));
            put(properties, "sends", sends, send -> send);
            policies.add(new Policy("tutti.exchange." + peer, EXCHANGE, List.of(), properties, List.of(), NOWHERE));
        });
        return policies;
    }

    private static <T> void put(Map<String, Parameter> properties, String name, Set<T> items, Function<T, Value> form) {
        if (!items.isEmpty()) {
            properties.put(
                    name,
                    new Parameter(
                            Kind.LIST, new Value.Items(items.stream().map(form).toList()), NOWHERE));
        }
    }

    private static Value property(Policy policy, String name) {
        Parameter property = policy.properties().get(name);
        return property != null && property.value() instanceof Value value ? value : Value.NULL;
    }

    private static <T> Set<T> items(Policy policy, String name, Function<Value, T> meaning) {
        Set<T> items = new LinkedHashSet<>();
        if (property(policy, name) instanceof Value.Items listed) {
            listed.items().forEach(item -> items.add(meaning.apply(item)));
        }
        return items;
    }

    private static Map<Slot, Parts> releases(Policy policy) {
        Map<Slot, Parts> releases = new LinkedHashMap<>();
        for (Value.Items release : items(policy, "releases", Value.Items.class::cast)) {
            releases.computeIfAbsent(slot(release), any -> new Parts())
                    .add(release.items().subList(SLOT_WORDS, release.items().size()));
        }
        return releases;
    }

    private static Map<Slot, Value> sends(Policy policy) {
        Map<Slot, Value> sends = new LinkedHashMap<>();
        items(policy, "sends", Value.Items.class::cast)
                .forEach(send -> sends.put(slot(send), send.items().get(SLOT_WORDS)));
        return sends;
    }

    /** A slot, and then a path into its value, or the value itself. */
    private static Value value(Slot slot, List<Value> path) {
        Stream<Value> words = Stream.of(slot.owner().name(), slot.entity(), slot.capability(), slot.name())
                .map(Value.Text::new);
        return new Value.Items(Stream.concat(words, path.stream()).toList());
    }

    private static Slot slot(Value value) {
        List<String> parts =
                ((Value.Items) value).items().stream().map(Value::text).toList();
        return new Slot(Slot.Owner.valueOf(parts.get(0)), parts.get(1), parts.get(2), true, parts.get(3));
    }
}
