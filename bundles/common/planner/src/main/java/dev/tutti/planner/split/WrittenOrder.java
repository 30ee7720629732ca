package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Lifecycle;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Values;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Honours a workflow called deploy (TOSCA 1.3 section 7.3). No one runs it step by step, since there is no central
 * orchestrator: a node that it creates after another has started waits for that one, as if it required it.
 */
final class WrittenOrder {
    private static final String AFTER = "deployed after";
    private static final Type RELATIONSHIP = Type.of("tutti.relationships.After");
    private static final Capability CAPABILITY = new Capability(Type.of("tutti.capabilities.Order"), Values.NONE);

    private WrittenOrder() {}

    static Topology of(Topology model) throws InvalidModelException {
        refuseWhatWouldBeLost(model);
        Workflow deploy = model.workflows().get("deploy");
        if (deploy == null) {
            return model;
        }
        Map<String, Node> nodes = new LinkedHashMap<>(model.nodes());
        Map<String, Relationship> relationships = new LinkedHashMap<>(model.relationships());
        Map<String, List<String>> before = new HashMap<>();
        deploy.steps()
                .forEach((name, step) -> step.onSuccess()
                        .forEach(next -> before.computeIfAbsent(next, any -> new ArrayList<>())
                                .add(name)));
        deploy.steps().forEach((name, step) -> {
            for (String earlier : does(step, "create") ? startedBefore(name, deploy, before) : Set.<String>of()) {
                String title = step.node() + " " + AFTER + " " + earlier;
                if (!earlier.equals(step.node())) {
                    nodes.put(earlier, awaitable(model.node(earlier)));
                    relationships.put(
                            title,
                            new Relationship(
                                    title,
                                    RELATIONSHIP,
                                    step.node(),
                                    AFTER,
                                    earlier,
                                    AFTER,
                                    Values.NONE,
                                    Map.of(),
                                    step.position()));
                }
            }
        });
        return model.with(nodes, relationships);
    }

    /** The search ends at a step that creates and starts, since that node waits for the earlier ones itself. */
    private static Set<String> startedBefore(String name, Workflow deploy, Map<String, List<String>> before) {
        Set<String> started = new TreeSet<>();
        Set<String> seen = new HashSet<>();
        Deque<String> pending = new ArrayDeque<>(before.getOrDefault(name, List.of()));
        while (!pending.isEmpty()) {
            String next = pending.pop();
            Workflow.Step step = requireNonNull(deploy.steps().get(next));
            if (does(step, "start")) {
                started.add(step.node());
            }
            if (seen.add(next) && !(does(step, "create") && started.contains(step.node()))) {
                pending.addAll(before.getOrDefault(next, List.of()));
            }
        }
        return started;
    }

    private static boolean does(Workflow.Step step, String operation) {
        return step.relationship().isEmpty()
                && step.activities().stream()
                        .anyMatch(each -> each.verb() == Workflow.Verb.DELEGATE
                                || (each.verb() == Workflow.Verb.CALL_OPERATION
                                        && each.subject().endsWith("." + operation)));
    }

    private static Node awaitable(Node node) {
        Map<String, Capability> capabilities = new LinkedHashMap<>(node.capabilities());
        capabilities.put(AFTER, CAPABILITY);
        return new Node(
                node.name(),
                node.type(),
                node.values(),
                capabilities,
                node.interfaces(),
                node.artifacts(),
                node.selector(),
                node.position());
    }

    private static void refuseWhatWouldBeLost(Topology model) throws InvalidModelException {
        List<Problem> problems = new ArrayList<>();
        for (String name : List.of("deploy", "undeploy")) {
            Workflow workflow = model.workflows().get(name);
            for (Workflow.Step step : workflow == null
                    ? List.<Workflow.Step>of()
                    : workflow.steps().values()) {
                if (!step.filter().equals(Workflow.ALWAYS)
                        || !step.activities().stream().allMatch(each -> isUsual(each, step, model))) {
                    problems.add(
                            new Problem(
                                    step.position(),
                                    "agents " + name + " their nodes by themselves, so this step of the workflow "
                                            + name
                                            + " may only call lifecycle operations, with no inputs or filter; rename the workflow, and run it with `tutti workflow`"));
                }
            }
        }
        if (!problems.isEmpty()) {
            throw new InvalidModelException(problems);
        }
    }

    private static boolean isUsual(Workflow.Activity activity, Workflow.Step step, Topology model) {
        return activity.inputs().isEmpty()
                && switch (activity.verb()) {
                    case SET_STATE, DELEGATE -> true;
                    case INLINE -> false;
                    case CALL_OPERATION ->
                        step.relationship().isEmpty()
                                ? Lifecycle.runsByItself(model.node(step.node()), activity.subject())
                                : Lifecycle.runsByItself(model.relationship(step.relationship()), activity.subject());
                };
    }
}
