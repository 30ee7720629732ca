package dev.tutti.client.twin;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.planner.Care;
import dev.tutti.planner.split.Change;
import dev.tutti.planner.split.Ledger;
import dev.tutti.planner.split.Placement;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A model's devices, checked, with a deployment's overrides carried into them.
 *
 * @param written what is recorded, so that a rollback brings back no override and takes none away
 * @param overridden what agents get
 * @param lapsed those of which the model has left nothing to override
 */
public record DevicePlan(Topology written, Topology overridden, Devices devices, List<Overriding> lapsed) {
    public static final DevicePlan NONE = new DevicePlan(Topology.NOTHING, Topology.NOTHING, Devices.NONE, List.of());

    private static final int MOST_NAMED = 5;

    /** Refuses a model in which a value is still read-write, and no longer takes its override. The ledgers are those of a plan's basis. */
    public static DevicePlan of(
            String id, Topology written, Placement.Agents agents, Overrides standing, Ledger before, Ledger restored)
            throws InvalidModelException, RefusedException {
        Map<String, Device> devices = Device.in(written);
        if (devices.isEmpty()) {
            return new DevicePlan(written, written, Devices.NONE, standing.all());
        }
        Placement placement = Placement.of(written, agents, new ArrayList<>());
        DeviceChecks.check(written, devices, placement);
        Map<String, String> heirs = heirsIn(written, before, restored);
        List<Overriding> kept = new ArrayList<>();
        List<Overriding> lapsed = new ArrayList<>();
        for (Overriding each : standing.all()) {
            String name = heirs.getOrDefault(each.device(), heirs.containsValue(each.device()) ? "" : each.device());
            Device device = devices.get(name);
            DeviceValue value = device == null ? null : device.values().get(each.name());
            if (value == null
                    || !value.isWritable()
                    || !each.extent().concerns(placement.agents().getOrDefault(name, ""))) {
                lapsed.add(each);
            } else {
                checkFits(id, each, value);
                kept.add(each.movedTo(name));
            }
        }
        var overrides = new Overrides(kept);
        Map<String, String> models = new TreeMap<>();
        devices.values()
                .forEach(each -> models.computeIfAbsent(
                        each.node().type().name(), any -> each.described().json()));
        return new DevicePlan(written, overrides.upon(written), new Devices(models, overrides), lapsed);
    }

    /** The coming names of the nodes that are renamed, by a policy or by going back. */
    private static Map<String, String> heirsIn(Topology model, Ledger before, Ledger restored) {
        Map<String, String> heirs = new HashMap<>();
        Care.of(model).forEach((name, care) -> {
            // Once a rename is done its policy may stay, and another node may take the old name.
            String former = care.renamedFrom();
            if (former != null
                    && before.nodes().containsKey(former)
                    && !(before.nodes().containsKey(name) && model.nodes().containsKey(former))) {
                heirs.put(former, name);
            }
        });
        Map<String, String> byFirstName = new HashMap<>();
        restored.nodes().forEach((name, node) -> byFirstName.put(Lineage.firstName(node.id()), name));
        before.nodes().forEach((former, node) -> {
            String name = byFirstName.get(Lineage.firstName(node.id()));
            if (name != null) {
                heirs.put(former, name);
            }
        });
        return heirs;
    }

    /** Dropping it would change what a device does, which nobody has asked for. */
    private static void checkFits(String id, Overriding override, DeviceValue value) throws RefusedException {
        Optional<String> objection = value.objectionTo(override.value());
        if (objection.isPresent()) {
            throw new RefusedException(
                    "the override of %s does not fit this model, where it %s; first set another, or run `tutti twin clear %s %s %s`"
                            .formatted(override.title(), objection.get(), id, override.device(), override.name()));
        }
    }

    /** Nothing, if no override lapses. */
    public String caveat() {
        int more = lapsed.size() - MOST_NAMED;
        return lapsed.isEmpty()
                ? ""
                : lapsed.stream()
                        .limit(MOST_NAMED)
                        .map(Overriding::title)
                        .collect(Collectors.joining(
                                ", ",
                                "these overrides end, as the model has no such read-write value there: ",
                                more > 0 ? " and " + more + " more" : ""));
    }

    /** Names each override that changes, in place of the inputs that carry them. A device with other values is reconfigured. */
    public List<Change> explain(List<Change> changes, Overrides before) {
        if (devices.models().isEmpty()) {
            return changes;
        }
        Map<String, List<Change.Difference>> differences = new HashMap<>();
        Device.in(written).keySet().forEach(name -> differences.put(name, new ArrayList<>()));
        devices.overrides().forEachChangeSince(before, (old, next) -> {
            Overriding either = next != null ? next : requireNonNull(old);
            differences
                    .getOrDefault(either.device(), new ArrayList<>())
                    .add(new Change.Difference(
                            either.name() + " (override on " + either.extent() + ")",
                            old == null ? null : old.shown(old.json()),
                            next == null ? null : next.shown(next.json())));
        });
        return changes.stream()
                .map(change -> change.action() == Change.Action.DELETED || !differences.containsKey(change.node())
                        ? change
                        : explained(change, differences.get(change.node())))
                .toList();
    }

    private static Change explained(Change change, List<Change.Difference> ofOverrides) {
        List<Change.Difference> all = Stream.concat(
                        change.differences().stream()
                                .filter(each -> !each.name().matches("overrides|Twin\\.reading: (?!values$).*")),
                        ofOverrides.stream())
                .toList();
        boolean changed = change.action() == Change.Action.UNCHANGED && !all.isEmpty();
        return new Change(
                change.agent(),
                change.node(),
                changed ? Change.Action.RECONFIGURED : change.action(),
                change.reason(),
                all);
    }
}
