package dev.tutti.server.api;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.summary.Cohort;
import dev.tutti.identity.Address;
import dev.tutti.planner.reconcile.Status;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One node over all its replicas. A relationship that runs by itself counts towards its node. */
final class Tally {
    private final String name;
    private final Address agent;
    private final Map<Condition, Integer> counts = new EnumMap<>(Condition.class);
    private Condition condition = Condition.OFFLINE;
    private Status worst;

    private Tally(Address agent, Status unit) {
        name = unit.node();
        this.agent = agent;
        worst = unit;
    }

    static List<Tally> of(DeploymentStatus status, String organisation) {
        Map<String, Tally> tallies = new LinkedHashMap<>();
        for (InstanceStatus instance : status.instances()) {
            boolean own = instance.agent().organisation().equals(organisation);
            Map<Tally, Condition> here = new HashMap<>();
            for (Status unit : instance.units()) {
                // Links come after nodes, and may belong to a node of another agent.
                Tally tally = unit.link()
                        ? tallies.get(unit.node())
                        : tallies.computeIfAbsent(unit.node(), any -> new Tally(instance.agent(), unit));
                if (tally != null && (!unit.link() || here.containsKey(tally))) {
                    Condition condition = Condition.of(instance, unit, own);
                    here.merge(tally, condition, Condition::orWorse);
                    tally.note(condition, unit);
                }
            }
            here.forEach((tally, condition) -> tally.counts.merge(condition, 1, Integer::sum));
        }
        return List.copyOf(tallies.values());
    }

    /** How many nodes are in each condition. */
    static Map<Condition, Integer> census(Collection<Tally> tallies) {
        Map<Condition, Integer> census = new EnumMap<>(Condition.class);
        tallies.forEach(tally -> census.merge(tally.condition, 1, Integer::sum));
        return census;
    }

    private void note(Condition other, Status unit) {
        if (other.compareTo(condition) < 0) {
            condition = other;
            worst = unit;
        }
    }

    String name() {
        return name;
    }

    Address agent() {
        return agent;
    }

    Condition condition() {
        return condition;
    }

    /** How many replicas are in each condition. */
    Map<Condition, Integer> counts() {
        return counts;
    }

    /** As TOSCA names it, on the replica that is worst off. */
    String state() {
        return worst.state();
    }

    String detail() {
        return Cohort.detail(worst);
    }
}
