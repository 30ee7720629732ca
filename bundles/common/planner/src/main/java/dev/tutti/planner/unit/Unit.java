package dev.tutti.planner.unit;

import dev.tutti.planner.Care;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What starts and stops as one: a node, or a part of a relationship that runs apart from its two ends (a link).
 *
 * @param node the node that it runs as, which is the unit itself unless it is a link
 * @param ends the ids of the nodes that it exists for
 * @param host units with the same host run one operation at a time
 * @param awaits the ids of the units that start before it, and stop after it
 * @param lane the steps that bring it up
 * @param others its check, change, stop and delete steps
 * @param calls its other operations and its notifications, by {@code Interface.operation}
 * @param reads the attributes of other units that it needs to start
 * @param sets for each attribute that it sets, how many steps of the lane come before the value is final
 */
public record Unit(
        String id,
        String name,
        String node,
        String nodeId,
        List<String> ends,
        String host,
        List<String> awaits,
        List<Step> lane,
        Map<Phase, Step> others,
        Map<String, Step> calls,
        List<Attribute> reads,
        Map<Attribute, Integer> sets,
        Care care,
        Position position) {

    /** How the id of a link ends that is told of its target, or of its source. */
    public static final String ABOUT_TARGET = " target";

    public static final String ABOUT_SOURCE = " source";

    /** The id of the node whose instances this link is told of; null for any other unit. */
    public @Nullable String farEnd() {
        return id.endsWith(ABOUT_TARGET) ? ends.get(1) : id.endsWith(ABOUT_SOURCE) ? ends.get(0) : null;
    }

    /** The attributes that it is set up with, and reads from all instances. */
    public List<Attribute> gathered() {
        return reads.isEmpty()
                ? List.of()
                : settingUp()
                        .flatMap(step -> step.gathered().stream())
                        .distinct()
                        .toList();
    }

    /** Whether it reads an attribute from all instances, and never from just one. */
    public boolean onlyGathers(Attribute attribute) {
        return gathered().contains(attribute)
                && settingUp().noneMatch(step -> step.picked().contains(attribute));
    }

    private Stream<Step> settingUp() {
        return Stream.concat(lane.stream(), Stream.ofNullable(step(Phase.CHANGE)));
    }

    public boolean isLink() {
        return !id.equals(nodeId);
    }

    public @Nullable Step step(Phase phase) {
        return others.get(phase);
    }

    public List<Step> steps() {
        List<Step> steps = new ArrayList<>(lane);
        steps.addAll(others.values());
        steps.addAll(calls.values());
        return steps;
    }

    /** A node has one feed at most. */
    public @Nullable Step feed() {
        return calls.isEmpty()
                ? null
                : calls.values().stream().filter(Step::feeds).findFirst().orElse(null);
    }

    /** Whether an attribute is one that its feed supplies. */
    public boolean isFed(Attribute attribute) {
        Step feed = feed();
        return feed != null && feed.outputs().containsValue(attribute);
    }

    /** The inputs that its steps read, and that have no value. */
    public Set<String> openInputs() {
        return steps().stream()
                .flatMap(step -> step.operation().inputs().values().stream())
                .flatMap(value -> value.references().stream())
                .flatMap(each -> each instanceof Reference.Input input ? Stream.of(input.name()) : Stream.empty())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether it installs a plugin, which its agent's other units may need in order to run at all. */
    public boolean isPlugin() {
        return lane.stream().anyMatch(Step::installsPlugin);
    }

    Unit alsoAwaiting(List<String> more) {
        List<String> all =
                Stream.concat(awaits.stream(), more.stream()).distinct().toList();
        return new Unit(id, name, node, nodeId, ends, host, all, lane, others, calls, reads, sets, care, position);
    }

    /** The attributes that it is set up with. One that only its check reads is no reason to start again. */
    public List<Attribute> followed() {
        Step check = step(Phase.CHECK);
        return check == null
                ? reads
                : reads.stream()
                        .filter(read ->
                                lane.stream().anyMatch(step -> step.reads().containsValue(read)))
                        .toList();
    }

    /** How many steps of the lane come before a phase. */
    public int stepsBefore(Phase phase) {
        return (int)
                lane.stream().filter(step -> step.phase().compareTo(phase) < 0).count();
    }

    /** What a step reads from other units. */
    public List<Attribute> foreignReads(Step step) {
        return step.reads().isEmpty()
                ? List.of()
                : step.reads().values().stream()
                        .filter(read -> !sets.containsKey(read))
                        .toList();
    }
}
