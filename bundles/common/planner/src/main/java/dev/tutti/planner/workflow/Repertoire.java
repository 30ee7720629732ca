package dev.tutti.planner.workflow;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Lifecycle;
import dev.tutti.planner.unit.Unit;
import dev.tutti.planner.unit.Units;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A topology's workflows, ready to run: all that is fixed has been worked out, and operations are named as their
 * agents know them.
 *
 * @param targets the node at which each relationship in them ends
 */
public record Repertoire(Map<String, Workflow> workflows, Map<String, String> targets) {
    public static final Repertoire EMPTY = new Repertoire(Map.of(), Map.of());

    /** Begins the name of the input that stands for a node's state, which no operation sets and yet is not fixed. */
    static final String STATE = "$state ";

    public static Repertoire of(Topology topology, Units units) {
        if (topology.workflows().isEmpty()) {
            return EMPTY;
        }
        Expansion expansion = units.expansion();
        Map<String, Unit> nodes = new HashMap<>();
        units.byId().values().stream().filter(unit -> !unit.isLink()).forEach(unit -> nodes.put(unit.node(), unit));
        var repertoire = new Repertoire(new LinkedHashMap<>(), new HashMap<>());
        topology.workflows().forEach((name, written) -> {
            Workflow workflow = written.map(each -> prepare(each, expansion, written.position()));
            Map<String, Workflow.Step> steps = new LinkedHashMap<>(workflow.steps());
            steps.replaceAll((any, step) -> repertoire.named(step, topology, nodes.get(step.node())));
            repertoire.workflows.put(name, workflow.with(steps, workflow.outputs()));
        });
        return repertoire;
    }

    public static Expression prepare(Expression expression, Expansion expansion, Position position) {
        return expansion.expand(
                expression.reduce(reference -> reference instanceof Reference.Read read && isState(read.slot())
                        ? new Reference.Input(STATE + read.slot().entity(), List.of(), position)
                        : reference),
                position);
    }

    public static boolean isState(Slot slot) {
        return slot.owner() == Slot.Owner.NODE
                && slot.attribute()
                && slot.name().equals("state");
    }

    private Workflow.Step named(Workflow.Step step, Topology topology, @Nullable Unit unit) {
        Relationship relationship = step.relationship().isEmpty() ? null : topology.relationship(step.relationship());
        if (relationship != null) {
            targets.put(relationship.name(), relationship.target());
        }
        List<Workflow.Activity> activities = step.activities().stream()
                .map(each -> each.verb() != Workflow.Verb.CALL_OPERATION
                        ? each
                        : new Workflow.Activity(
                                each.verb(),
                                relationship == null
                                        ? Lifecycle.titleOfCall(topology.node(step.node()), each.subject())
                                        : Lifecycle.titleOfCall(relationship, each.subject()),
                                each.inputs()))
                .filter(each -> !isIdle(each, unit))
                .toList();
        return new Workflow.Step(
                step.node(),
                step.relationship(),
                step.filter(),
                activities,
                step.onSuccess(),
                step.onFailure(),
                step.position());
    }

    /** Whether it is a start or stop that neither the model nor the agent supplies. */
    private static boolean isIdle(Workflow.Activity activity, @Nullable Unit unit) {
        return activity.verb() == Workflow.Verb.CALL_OPERATION
                && Set.of("Standard.start", "Standard.stop").contains(activity.subject())
                && (unit == null
                        || unit.steps().stream()
                                .noneMatch(step -> activity.subject().equals("Standard." + step.title())));
    }

    /** The node as which an activity of a step runs. */
    public String runnerOf(Workflow.Step step, Workflow.Activity activity) {
        boolean atTarget = !step.relationship().isEmpty()
                && Lifecycle.runsAtTarget(activity.subject().split(" ", 2)[0]);
        return atTarget ? requireNonNull(targets.get(step.relationship())) : step.node();
    }

    /** A workflow, and all that it inlines. */
    public Set<String> closureOf(String workflow) {
        Set<String> names = new LinkedHashSet<>();
        Deque<String> pending = new ArrayDeque<>(List.of(workflow));
        while (!pending.isEmpty()) {
            String name = pending.pop();
            if (names.add(name)) {
                pending.addAll(get(name).inlined());
            }
        }
        return names;
    }

    /** The nodes on which a workflow does something, by itself or by those that it inlines. */
    public Set<String> nodesOf(String workflow) {
        Set<String> nodes = new LinkedHashSet<>();
        closureOf(workflow)
                .forEach(name -> get(name)
                        .steps()
                        .values()
                        .forEach(step -> step.activities().stream()
                                .filter(activity -> activity.verb() == Workflow.Verb.CALL_OPERATION
                                        || activity.verb() == Workflow.Verb.DELEGATE)
                                .forEach(activity -> nodes.add(runnerOf(step, activity)))));
        return nodes;
    }

    Workflow get(String name) {
        return requireNonNull(workflows.get(name), name);
    }
}
