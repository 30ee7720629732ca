package dev.tutti.planner.split;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** The groups that ask for silent instances to be retired. */
final class Retirement {
    private static final long SHORTEST = 4;
    private static final long LONGEST = Duration.ofDays(365).toSeconds();

    private Retirement() {}

    /** By agent, the properties that its group keeps in its subgraph. */
    static Map<String, Map<String, Parameter>> of(Topology model, Placement placement, Collection<Problem> problems) {
        Map<String, Map<String, Parameter>> asked = new HashMap<>();
        for (Group group : model.groups().values()) {
            String agent = placement.groups().get(group.name());
            Parameter given = group.properties().get(TuttiTypes.RETIRE_AFTER);
            if (agent == null || given == null || given.value().equals(Value.NULL)) {
                continue;
            }
            Map<String, Parameter> other = asked.putIfAbsent(agent, Map.of(TuttiTypes.RETIRE_AFTER, given));
            if (!(given.value() instanceof Value.Whole seconds
                    && seconds.value() >= SHORTEST
                    && seconds.value() <= LONGEST)) {
                problems.add(new Problem(
                        given.position(),
                        "'retire_after' must be a number of seconds from " + SHORTEST + " to " + LONGEST
                                + "; correct it, or remove it so that only `tutti agent retire` retires an instance"));
            } else if (other != null
                    && other.values().stream().noneMatch(each -> each.value().equals(seconds))) {
                problems.add(new Problem(
                        given.position(),
                        "another group of " + agent + " has a different 'retire_after'; make them the same"));
            }
        }
        return asked;
    }
}
