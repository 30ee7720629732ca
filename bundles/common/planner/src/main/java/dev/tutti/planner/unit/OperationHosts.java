package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;

/** Holds the operations of relationships to their {@code operation_host} (Simple Profile 1.3 section 3.6.16). */
public final class OperationHosts {
    private OperationHosts() {}

    /** An operation's name settles at which end it runs. The other end will do only if it is on the same agent. */
    public static void check(Topology topology, Map<String, String> agents, Collection<Problem> problems) {
        for (Relationship relationship : topology.relationships().values()) {
            if (Objects.equals(agents.get(relationship.source()), agents.get(relationship.target()))) {
                continue;
            }
            relationship
                    .interfaces()
                    .values()
                    .forEach(each -> each.operations().forEach((name, operation) -> {
                        Operation.Host usual =
                                Lifecycle.runsAtTarget(name) ? Operation.Host.TARGET : Operation.Host.SOURCE;
                        if (operation.host() != Operation.Host.ANY && operation.host() != usual) {
                            problems.add(
                                    new Problem(
                                            operation.position(),
                                            name + " of " + relationship.name() + " runs at its " + usual + ", and its "
                                                    + operation.host()
                                                    + " is not on that agent; put both on one, or use an operation that runs there"));
                        }
                    }));
        }
    }
}
