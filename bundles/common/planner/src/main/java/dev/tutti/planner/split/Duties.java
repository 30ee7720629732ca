package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Units;
import dev.tutti.planner.workflow.Repertoire;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Trigger;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Gives each trigger to the agent whose nodes it acts on. Its event, and what it reads, are sent there. */
final class Duties {
    private final Topology model;
    private final Placement placement;
    private final Repertoire repertoire;
    private final Map<String, Duty> byAgent = new TreeMap<>();

    /**
     * One agent's part.
     *
     * @param triggers by policy
     * @param expressions all that they work out, as written
     */
    record Duty(Map<String, List<Trigger>> triggers, Map<String, Workflow> workflows, List<Expression> expressions) {
        static Duty none() {
            return new Duty(new HashMap<>(), new TreeMap<>(), new ArrayList<>());
        }
    }

    Duties(Topology model, Placement placement, Units units) {
        this.model = model;
        this.placement = placement;
        repertoire = Repertoire.of(model, units);
        for (Policy policy : model.policies()) {
            policy.triggers().forEach(trigger -> assign(policy, trigger, units.problems()));
        }
    }

    Map<String, Duty> byAgent() {
        return byAgent;
    }

    Repertoire repertoire() {
        return repertoire;
    }

    /** The workflows as far as the operators work them out: of a trigger's, just the outputs that its agent is not given. */
    List<Workflow> ofOperators() {
        Set<String> assigned = new HashSet<>();
        byAgent.values().forEach(duty -> assigned.addAll(duty.workflows().keySet()));
        return model.workflows().values().stream()
                .map(each -> assigned.contains(each.name())
                        ? each.map(any -> Workflow.ALWAYS).with(Map.of(), each.outputs())
                        : each)
                .toList();
    }

    private void assign(Policy policy, Trigger trigger, Collection<Problem> problems) {
        Set<String> acted = repertoire.nodesOf(trigger.workflow());
        if (acted.isEmpty()) {
            problems.add(new Problem(
                    trigger.position(),
                    "trigger '" + trigger.name() + "' would do nothing; implement the operations that it calls"));
            return;
        }
        var duty = Duty.none();
        duty.expressions().add(new Reference.Read(trigger.count(), List.of(), trigger.position()));
        duty.expressions().add(trigger.condition());
        Set<String> nodes = new LinkedHashSet<>(acted);
        for (String name : repertoire.closureOf(trigger.workflow())) {
            Workflow written = requireNonNull(model.workflows().get(name));
            Workflow workflow = written.with(written.steps(), Map.of());
            duty.workflows().put(name, workflow);
            workflow.expressions().stream()
                    .flatMap(each -> each.references().stream())
                    .filter(each -> !(each instanceof Reference.Input input
                            && workflow.inputs().containsKey(input.name())))
                    .forEach(duty.expressions()::add);
            workflow.steps().values().forEach(step -> nodes.add(step.node()));
        }
        duty.expressions().stream()
                .flatMap(each -> Expansion.reads(each).stream())
                .filter(read -> Repertoire.isState(read.slot()))
                .forEach(read -> nodes.add(read.slot().entity()));
        String agent = placement.agents().get(acted.iterator().next());
        Optional<String> stranger = nodes.stream()
                .filter(node ->
                        agent == null || !agent.equals(placement.agents().get(node)))
                .findFirst();
        if (agent == null || stranger.isPresent()) {
            problems.add(new Problem(
                    trigger.position(),
                    "trigger '%s' fires on one agent, offline too, so it cannot act on or read the state of both '%s' and '%s'; give each agent a trigger of its own"
                            .formatted(trigger.name(), acted.iterator().next(), stranger.orElseThrow())));
            return;
        }
        Duty all = byAgent.computeIfAbsent(agent, any -> Duty.none());
        all.triggers().computeIfAbsent(policy.name(), any -> new ArrayList<>()).add(trigger);
        all.workflows().putAll(duty.workflows());
        all.expressions().addAll(duty.expressions());
    }
}
