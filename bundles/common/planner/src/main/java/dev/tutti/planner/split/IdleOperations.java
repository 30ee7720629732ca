package dev.tutti.planner.split;

import dev.tutti.planner.unit.Lifecycle;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Workflow;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the operations of relationships that are named as if they ran by themselves, and would not. */
final class IdleOperations {
    private IdleOperations() {}

    static void check(Topology topology, Collection<Problem> problems) {
        Set<List<String>> called = new HashSet<>();
        for (Workflow workflow : topology.workflows().values()) {
            workflow.steps()
                    .values()
                    .forEach(step -> step.activities()
                            .forEach(each -> called.add(List.of(step.relationship(), each.subject()))));
        }
        for (Relationship relationship : topology.relationships().values()) {
            Set<String> woven = new HashSet<>();
            relationship
                    .interfaces()
                    .forEach((owner, each) -> each.members(false).forEach((name, operation) -> {
                        String advice = advice(relationship, owner, name, woven, called);
                        if (advice != null) {
                            problems.add(new Problem(
                                    operation.position(),
                                    "%s.%s of '%s' would never run; %s"
                                            .formatted(owner, name, relationship.name(), advice)));
                        }
                    }));
        }
    }

    /** Null if it does run. */
    private static @Nullable String advice(
            Relationship relationship, String owner, String name, Set<String> woven, Set<List<String>> called) {
        if (Lifecycle.runsByItself(relationship, owner + "." + name)) {
            return woven.add(name) ? null : "another of its interfaces has that operation too, so keep one";
        } else if (Lifecycle.runsAtTarget(name)) {
            return "call the interface, or its type, Configure";
        }
        return !Lifecycle.isUsualName(name) || called.contains(List.of(relationship.name(), owner + "." + name))
                ? null
                : "make it an operation of Configure or Standard, or call it in a workflow";
    }
}
