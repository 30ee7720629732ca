package dev.tutti.planner.unit;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.workflow.Repertoire;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Trigger;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A subgraph's triggers, with the workflows that they run.
 *
 * @param reflexes by the id of the first node that each acts on, whose journal says which events have been seen to
 * @param attributes those that the conditions and workflows read
 * @param properties those of them that carry a peer's property
 */
public record Automation(
        Map<String, List<Reflex>> reflexes,
        Repertoire repertoire,
        Map<Slot, Attribute> attributes,
        List<Attribute> properties) {
    static final Automation NONE = new Automation(Map.of(), Repertoire.EMPTY, Map.of(), List.of());

    static Automation of(Topology subgraph, Units units, Lineage lineage) {
        if (subgraph.workflows().isEmpty()) {
            return NONE;
        }
        var automation =
                new Automation(new HashMap<>(), Repertoire.of(subgraph, units), new HashMap<>(), new ArrayList<>());
        List<Expression> expressions = new ArrayList<>();
        automation.repertoire.workflows().values().forEach(workflow -> expressions.addAll(workflow.expressions()));
        for (Policy policy : subgraph.policies()) {
            for (Trigger trigger : policy.triggers()) {
                Expression condition = Repertoire.prepare(trigger.condition(), units.expansion(), trigger.position());
                expressions.add(condition);
                String node = automation
                        .repertoire
                        .nodesOf(trigger.workflow())
                        .iterator()
                        .next();
                automation
                        .reflexes
                        .computeIfAbsent(lineage.idOf(node), any -> new ArrayList<>())
                        .add(new Reflex(
                                policy.name() + "." + trigger.name(),
                                units.attribute(trigger.count()),
                                condition,
                                trigger.workflow(),
                                condition instanceof Value
                                        || automation
                                                .readBy(trigger.workflow(), units, lineage)
                                                .anyMatch(slot -> slot.entity()
                                                        .equals(trigger.count().entity()))));
            }
        }
        expressions.forEach(each -> Expansion.reads(each)
                .forEach(read -> automation.attributes.put(read.slot(), units.attribute(read.slot()))));
        automation.attributes.values().stream()
                .filter(each -> Attribute.carriesProperty(each.slot()))
                .forEach(automation.properties::add);
        return automation;
    }

    /** By the workflow itself, or by the operations that it calls. */
    private Stream<Slot> readBy(String workflow, Units units, Lineage lineage) {
        List<Slot> slots = new ArrayList<>();
        for (String name : repertoire.closureOf(workflow)) {
            Workflow each = requireNonNull(repertoire.workflows().get(name));
            each.expressions().forEach(value -> Expansion.reads(value).forEach(read -> slots.add(read.slot())));
            for (Workflow.Step step : each.steps().values()) {
                Unit unit = units.byId().get(lineage.idOf(step.node()));
                step.activities().stream()
                        .flatMap(activity -> Stream.ofNullable(
                                unit == null ? null : unit.calls().get(activity.subject())))
                        .forEach(called -> slots.addAll(called.reads().keySet()));
            }
        }
        return slots.stream();
    }
}
