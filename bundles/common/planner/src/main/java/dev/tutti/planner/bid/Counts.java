package dev.tutti.planner.bid;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Value;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** Checks the counts of one agent's groups. */
public final class Counts {
    private Counts() {}

    /** The nodes that are placed by bids. */
    public static Set<String> nodesIn(Collection<Group> groups, Collection<Problem> problems) {
        Set<String> counted = new HashSet<>();
        for (Group group : groups) {
            Parameter given = group.properties().get(TuttiTypes.COUNT);
            if (given == null) {
                continue;
            } else if (!(given.value() instanceof Value.Whole count
                    && count.value() >= 1
                    && count.value() <= Quota.MOST)) {
                problems.add(new Problem(
                        given.position(),
                        "'count' must be a number from 1 to " + Quota.MOST
                                + "; correct it, or remove it so that every instance that matches takes part"));
            }
            for (String node : group.members()) {
                if (!counted.add(node)) {
                    problems.add(new Problem(
                            given.position(),
                            "'" + node + "' is in two groups with a count, which different instances could win;"
                                    + " keep it in one"));
                }
            }
        }
        return counted;
    }
}
