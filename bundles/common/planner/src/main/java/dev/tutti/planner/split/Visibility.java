package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.Care;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What a model's Visibility policies let other organisations read. */
final class Visibility {
    private static final String EVERYTHING = "*";

    private final ModelIndex index;
    private final Wholes wholes;
    private final Organisations organisations;
    private final Map<Slot, Set<String>> readers = new HashMap<>();
    private final Map<String, Set<String>> readersOfAll = new HashMap<>();

    Visibility(ModelIndex index, Placement placement, Collection<Problem> problems) {
        this.index = index;
        wholes = new Wholes(index.topology());
        List<Policy> policies = index.topology().policies().stream()
                .filter(policy -> policy.type().isA(TuttiTypes.VISIBILITY_POLICY))
                .toList();
        organisations = new Organisations(
                placement,
                policies.stream()
                        .flatMap(policy -> listed(policy, "to").stream())
                        .toList());
        policies.forEach(policy -> grant(policy, audienceOf(policy, problems), problems));
    }

    Organisations organisations() {
        return organisations;
    }

    boolean shows(Slot slot, String reader) {
        return readers.getOrDefault(slot, Set.of()).contains(reader);
    }

    /** Whether even a node's operations and artifacts may be seen. */
    boolean showsAllOf(String node, String reader) {
        return readersOfAll.getOrDefault(node, Set.of()).contains(reader);
    }

    /** The node that a policy has to name for a value: the model cannot name the parts of a substituted one. */
    String targetFor(Slot slot) {
        String target = index.holderOf(slot);
        for (String whole = wholes.of(target); whole != null; whole = wholes.of(whole)) {
            target = whole;
        }
        return target;
    }

    /** The policy that would show some values of one target. */
    String policyFor(List<Slot> slots, String reader) {
        String target = targetFor(slots.get(0));
        return "{type: %s, targets: [%s], properties: {values: %s, to: [%s]}}"
                .formatted(
                        TuttiTypes.VISIBILITY_POLICY,
                        target,
                        slots.stream()
                                .map(slot -> nameOf(slot, target))
                                .distinct()
                                .toList(),
                        organisations.audienceFor(reader));
    }

    /** A model for several organisations can be tried out within one, where its policies name nobody. */
    private Set<String> audienceOf(Policy policy, Collection<Problem> problems) {
        Set<String> audience = new HashSet<>();
        for (String name : listed(policy, "to")) {
            Set<String> called = organisations.readersCalled(name);
            audience.addAll(called);
            if (called.isEmpty() && organisations.areSeveral()) {
                problems.add(new Problem(
                        positionOf(policy, "to"),
                        "'%s' is no organisation or agent of this deployment, which has %s; correct it, or pass --as if it is the one that deploys"
                                .formatted(name, organisations.listed())));
            }
        }
        return audience;
    }

    private void grant(Policy policy, Set<String> audience, Collection<Problem> problems) {
        List<String> targets = Care.targets(policy, index.topology());
        for (String name : listed(policy, "values")) {
            List<Slot> slots = targets.stream()
                    .flatMap(target -> slotsCalled(name, target).stream())
                    .toList();
            slots.forEach(slot ->
                    readers.computeIfAbsent(slot, any -> new HashSet<>()).addAll(audience));
            if (name.equals(EVERYTHING)) {
                targets.stream()
                        .flatMap(this::withParts)
                        .forEach(node -> readersOfAll
                                .computeIfAbsent(node, any -> new HashSet<>())
                                .addAll(audience));
            } else if (slots.isEmpty()) {
                problems.add(new Problem(
                        positionOf(policy, "values"),
                        "no target of '%s' has a value '%s'; name a property or attribute, or one of a capability or requirement as in endpoint.port"
                                .formatted(policy.name(), name)));
            }
        }
    }

    /** A bare name that is none of the node's own may be that of a value of its capabilities or requirements. */
    private List<Slot> slotsCalled(String name, String target) {
        List<Slot> exact = withParts(target)
                .flatMap(node -> index.slotsOf(node).stream())
                .filter(slot -> name.equals(EVERYTHING) || name.equals(nameOf(slot, target)))
                .toList();
        return !exact.isEmpty()
                ? exact
                : index.slotsOf(target).stream()
                        .filter(slot -> slot.name().equals(name))
                        .toList();
    }

    private Stream<String> withParts(String node) {
        return Stream.concat(
                Stream.of(node),
                index.relationshipsOf(node).stream()
                        .filter(each -> each.type().equals(Relationship.PART)
                                && each.source().equals(node))
                        .flatMap(each -> withParts(each.target())));
    }

    private String nameOf(Slot slot, String target) {
        String name = slot.owner() == Slot.Owner.RELATIONSHIP
                ? index.holderOf(slot) + "."
                        + index.topology().relationship(slot.entity()).requirement() + "." + slot.name()
                : slot.toString();
        return name.startsWith(target + ".") ? name.substring(target.length() + 1) : name;
    }

    private static List<String> listed(Policy policy, String property) {
        Parameter given = policy.properties().get(property);
        return given != null && given.value() instanceof Value.Items list
                ? list.items().stream().map(Value::text).toList()
                : List.of();
    }

    private static Position positionOf(Policy policy, String property) {
        return requireNonNull(policy.properties().get(property)).position();
    }
}
