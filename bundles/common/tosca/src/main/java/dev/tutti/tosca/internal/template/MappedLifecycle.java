package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.types.InterfaceDefinition;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks the workflows that a substituted node's Standard operations are mapped to (TOSCA 2.0 section 15.6), and
 * its template's own deploy and undeploy. Agents take the inner nodes through their lifecycles by themselves, so
 * such a workflow may ask for nothing else.
 */
final class MappedLifecycle {
    private static final String STANDARD = "Standard";
    private static final List<String> UP = List.of("create", "configure", "start");
    private static final List<String> DOWN = List.of("stop", "delete");

    private final Topology topology;

    /** The source and target of each relationship. */
    private final Set<List<String>> requires = new HashSet<>();

    /** Takes the flat topology. */
    MappedLifecycle(Topology topology) {
        this.topology = topology;
        topology.relationships().values().forEach(each -> requires.add(List.of(each.source(), each.target())));
    }

    void check(Substitution substitution) {
        checkMapped(substitution);
        checkUnmapped(substitution, "deploy", UP);
        checkUnmapped(substitution, "undeploy", DOWN);
    }

    /** Its author expects one of this name to run by itself. */
    private void checkUnmapped(Substitution substitution, String name, List<String> phase) {
        Mappings mappings = substitution.mappings();
        Workflow workflow = topology.workflows().get(substitution.inner().prefix + name);
        String loss = workflow == null || mappings.workflows().containsValue(name) ? null : lossOf(workflow, phase);
        if (loss != null) {
            mappings.written()
                    .get(name)
                    .key()
                    .cannotRun("agents " + name + " the inner nodes by themselves and do not run this workflow, so "
                            + loss + ", or rename the workflow and run it with `tutti workflow`");
        }
    }

    private void checkMapped(Substitution substitution) {
        substitution.mappings().workflows().forEach((operation, name) -> {
            String owner = operation.get(0);
            String member = operation.get(1);
            InterfaceDefinition definition = substitution.outer().interfaces.get(owner);
            List<String> phase = UP.contains(member) ? UP : DOWN;
            Workflow workflow = topology.workflows().get(substitution.inner().prefix + name);
            boolean byItself = phase.contains(member)
                    && isStandard(
                            owner, definition == null ? null : definition.type().type());
            String loss = byItself && workflow != null ? lossOf(workflow, phase) : null;
            if (loss != null) {
                substitution
                        .mappings()
                        .section()
                        .get("interfaces")
                        .get(owner)
                        .get(member)
                        .key()
                        .cannotRun("agents " + member + " the inner nodes by themselves and do not run workflow " + name
                                + ", so " + loss
                                + ", or map an operation of another interface and run it with `tutti invoke`");
            }
        });
    }

    /** What the lifecycle would not do, and how to mend that. Null if it does it all. */
    private @Nullable String lossOf(Workflow workflow, List<String> phase) {
        if (!workflow.precondition().equals(Workflow.ALWAYS)) {
            return "its precondition would be lost; remove that";
        }
        for (var entry : workflow.steps().entrySet()) {
            Workflow.Step step = entry.getValue();
            List<Integer> ranks = ranksOf(step, phase);
            if (!step.filter().equals(Workflow.ALWAYS)
                    || !step.onFailure().isEmpty()
                    || ranks.contains(-1)
                    || !ranks.equals(ranks.stream().sorted().distinct().toList())) {
                return "its step " + entry.getKey() + " would be lost; have that call only a node's "
                        + String.join(", ", phase) + ", in this order and with no inputs, filter or on_failure";
            }
            for (Workflow.Step next :
                    ranks.isEmpty() ? List.<Workflow.Step>of() : callersAfter(step, workflow, phase)) {
                if (!comesBefore(step, next, phase)) {
                    return "the order after its step " + entry.getKey()
                            + " would be lost; give it by requirements between the nodes";
                }
            }
        }
        return null;
    }

    private boolean comesBefore(Workflow.Step first, Workflow.Step second, List<String> phase) {
        if (first.node().equals(second.node())) {
            int next = ranksOf(second, phase).get(0);
            // One that has no place is told of at its own step.
            return next < 0 || ranksOf(first, phase).stream().allMatch(rank -> rank < next);
        }
        return requires.contains(
                phase.equals(UP) ? List.of(second.node(), first.node()) : List.of(first.node(), second.node()));
    }

    /** The next steps that call something, past those that only fork, join or set a state. */
    private List<Workflow.Step> callersAfter(Workflow.Step step, Workflow workflow, List<String> phase) {
        List<Workflow.Step> callers = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        Deque<String> pending = new ArrayDeque<>(step.onSuccess());
        while (!pending.isEmpty()) {
            String name = pending.pop();
            Workflow.Step next = seen.add(name) ? workflow.steps().get(name) : null;
            if (next != null && ranksOf(next, phase).isEmpty()) {
                pending.addAll(next.onSuccess());
            } else if (next != null) {
                callers.add(next);
            }
        }
        return callers;
    }

    /** The place in the phase of each operation that a step calls, or -1 for what has none. */
    private List<Integer> ranksOf(Workflow.Step step, List<String> phase) {
        return step.activities().stream()
                .filter(activity -> activity.verb() != Workflow.Verb.SET_STATE)
                .map(activity ->
                        step.relationship().isEmpty() && activity.inputs().isEmpty()
                                ? phase.indexOf(operationOf(activity, step))
                                : -1)
                .toList();
    }

    /** Nothing, unless it is one of Standard. A delegated workflow counts as the operation that it ends with. */
    private String operationOf(Workflow.Activity activity, Workflow.Step step) {
        String subject = activity.subject();
        if (activity.verb() == Workflow.Verb.DELEGATE) {
            return switch (subject) {
                case "deploy", "install" -> "start";
                case "undeploy", "uninstall" -> "delete";
                default -> "";
            };
        } else if (activity.verb() != Workflow.Verb.CALL_OPERATION) {
            return "";
        }
        int dot = subject.lastIndexOf('.');
        String owner = subject.substring(0, dot);
        Node node = topology.nodes().get(step.node());
        Interface called = node == null ? null : node.interfaces().get(owner);
        return isStandard(owner, called == null ? null : called.type()) ? subject.substring(dot + 1) : "";
    }

    private static boolean isStandard(String name, @Nullable Type type) {
        return name.equalsIgnoreCase(STANDARD) || (type != null && Names.isCalled(type, STANDARD));
    }
}
