package dev.tutti.planner.unit;

import dev.tutti.planner.workflow.Repertoire;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Trigger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A subgraph's triggers, with the workflows that they run.
 *
 * @param reflexes by the id of the first node that each acts on, whose journal says which events have been seen to
 * @param attributes those that the conditions and workflows read
 */
public record Automation(Map<String, List<Reflex>> reflexes, Repertoire repertoire, Map<Slot, Attribute> attributes) {
    static final Automation NONE = new Automation(Map.of(), Repertoire.EMPTY, Map.of());

    static Automation of(Topology subgraph, Units units, Lineage lineage) {
        if (subgraph.workflows().isEmpty()) {
            return NONE;
        }
        var automation = new Automation(new HashMap<>(), Repertoire.of(subgraph, units), new HashMap<>());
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
                                trigger.workflow()));
            }
        }
        expressions.forEach(each -> Expansion.reads(each)
                .forEach(read -> automation.attributes.put(read.slot(), units.attribute(read.slot()))));
        return automation;
    }
}
