package dev.tutti.client.twin;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.client.policy.Resident;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Those of one deployment. They belong to no model, so they outlast deploys and rollbacks. */
public record Overrides(List<Overriding> all) {
    public static final Overrides NONE = new Overrides(List.of());

    /** They travel in the subgraph, which every instance fetches. */
    private static final int MOST = 5_000;

    private static final int MOST_IN_A_SUMMARY = 3;

    public Overrides {
        all = all.stream()
                .sorted(Comparator.comparing(Overriding::device)
                        .thenComparing(Overriding::name)
                        .thenComparing(each -> each.extent().narrowness())
                        .thenComparing(each -> each.extent().toString()))
                .toList();
    }

    /** One that is set again to the same value stays as it was. */
    Overrides with(List<Overriding> more) throws RefusedException {
        Map<List<Object>, Overriding> next = byPlace();
        more.forEach(each ->
                next.merge(each.place(), each, (old, given) -> old.json().equals(given.json()) ? old : given));
        if (next.size() > MOST) {
            throw new RefusedException("a deployment can have " + MOST
                    + " overrides; put values that are to last into the model, or into --instance-inputs");
        }
        return new Overrides(List.copyOf(next.values()));
    }

    public Overrides only(Predicate<Overriding> kept) {
        return new Overrides(all.stream().filter(kept).toList());
    }

    private Map<List<Object>, Overriding> byPlace() {
        Map<List<Object>, Overriding> places = new LinkedHashMap<>();
        all.forEach(each -> places.put(each.place(), each));
        return places;
    }

    Map<String, Overrides> byDevice() {
        return all.stream()
                .collect(Collectors.groupingBy(
                        Overriding::device, Collectors.collectingAndThen(Collectors.toList(), Overrides::new)));
    }

    /** Among those of one device, the one that an instance goes by. */
    Optional<Overriding> holding(String name, Extent instance) {
        return all.stream()
                .filter(each -> each.name().equals(name) && each.extent().includes(instance))
                .reduce((wider, narrower) -> narrower);
    }

    /** The model as agents get it. */
    public Topology upon(Topology written) {
        if (all.isEmpty()) {
            return written;
        }
        Map<String, Device> devices = Device.in(written);
        Map<String, Node> nodes = new LinkedHashMap<>(written.nodes());
        byDevice()
                .forEach((name, its) ->
                        nodes.put(name, requireNonNull(devices.get(name)).overriddenBy(its.asProperty())));
        return written.with(nodes, written.relationships());
    }

    /** Those of one device, as its property has them. */
    private Value asProperty() {
        Map<String, Map<String, Value>> byKey = new TreeMap<>();
        all.forEach(each -> byKey.computeIfAbsent(each.extent().key(), any -> new TreeMap<>())
                .put(each.name(), each.value()));
        Map<String, Value> entries = new TreeMap<>();
        byKey.forEach((key, values) -> entries.put(key, new Value.Entries(values)));
        return new Value.Entries(entries);
    }

    /** Each as it was and as it is, where null stands for none. */
    void forEachChangeSince(Overrides before, BiConsumer<@Nullable Overriding, @Nullable Overriding> change) {
        Map<List<Object>, Overriding> former = before.byPlace();
        for (Overriding each : all) {
            Overriding old = former.remove(each.place());
            if (old == null || !old.json().equals(each.json())) {
                change.accept(old, each);
            }
        }
        former.values().forEach(old -> change.accept(old, null));
    }

    /** For the history and the audit trail. */
    public String summarySince(Overrides before) {
        List<String> changes = new ArrayList<>();
        forEachChangeSince(
                before,
                (old, next) -> changes.add(
                        next != null
                                ? next.toString()
                                : "cleared " + requireNonNull(old).title()));
        int more = changes.size() - MOST_IN_A_SUMMARY;
        return changes.stream()
                .limit(MOST_IN_A_SUMMARY)
                .collect(Collectors.joining(", ", "", more > 0 ? " and " + more + " more" : ""));
    }

    /** For policies: a node as it is, and with each set of overrides in the place of its properties. */
    public static Stream<Resident> variantsOf(Resident node) {
        Resident.Traits traits = node.traits();
        if (traits == null || !TuttiTypes.isCalled(traits.type(), TuttiTypes.DEVICE)) {
            return Stream.of(node);
        }
        Map<String, Value> overrides = DeviceValue.entriesOf(traits.properties().get(Device.OVERRIDES));
        Stream<Resident> overridden = overrides.keySet().stream()
                .map(key -> {
                    Map<String, Expression> properties = new LinkedHashMap<>(traits.properties());
                    Extent.keysAround(key)
                            .forEach(each -> properties.putAll(DeviceValue.entriesOf(overrides.get(each))));
                    return new Resident.Traits(traits.type(), properties, traits.requirements(), traits.needs());
                })
                .map(each -> new Resident(node.name(), node.change(), each, node.origin()));
        return Stream.concat(Stream.of(node), overridden);
    }
}
