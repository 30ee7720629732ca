package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.InterfaceDefinition;
import dev.tutti.tosca.internal.values.Expressions;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a step or a trigger does (TOSCA 2.0 section 13.2.3; Simple Profile 1.3 section 3.6.23). */
record Activities(Element workflows) {
    /** What is done to one node or relationship. A call of an operation that it does not implement is left out. */
    List<Workflow.Activity> of(List<Element> written, Entity target, Resolver resolver) {
        List<Workflow.Activity> activities = new ArrayList<>();
        for (Element activity : written) {
            Workflow.Verb verb = verbOf(activity);
            Element named = verb == null ? null : subjectOf(activity, verb);
            String subject = named == null ? null : named.string();
            if (verb == null || named == null || subject == null) {
                continue;
            }
            Map<String, Expression> inputs = new LinkedHashMap<>();
            activity.get("inputs")
                    .entries()
                    .forEach(input ->
                            inputs.put(input.name(), Expressions.asWritten(input, Expressions.read(input, resolver))));
            if (verb == Workflow.Verb.INLINE) {
                checkInline(named, activity.get("inputs"));
            } else if (verb == Workflow.Verb.CALL_OPERATION) {
                List<String> operation = operationOf(target, subject);
                String mapped = target.workflows.get(operation != null ? operation : List.of(subject.split("\\.", 2)));
                if (mapped != null) {
                    // TOSCA 2.0 section 15.6: a substituted node's operation is a workflow.
                    activities.add(new Workflow.Activity(Workflow.Verb.INLINE, mapped, inputs));
                    continue;
                } else if (operation == null || !target.isCreated() || !mayRun(target, operation)) {
                    continue;
                }
                subject = String.join(".", operation);
            }
            activities.add(new Workflow.Activity(verb, subject, inputs));
        }
        return activities;
    }

    /** Each operation that is called must be one that at least one of the targets has. */
    void check(List<Element> written, List<Entity> targets) {
        for (Element activity : written) {
            if (!targets.isEmpty() && targets.stream().noneMatch(target -> appliesTo(activity, target))) {
                Element named = subjectOf(activity, Workflow.Verb.CALL_OPERATION);
                List<String> known = new ArrayList<>();
                targets.get(0)
                        .interfaces
                        .forEach((name, each) ->
                                each.operations().keySet().forEach(operation -> known.add(name + "." + operation)));
                named.problem(targets.get(0) + " has no operation " + named.text() + "; "
                        + Problems.choices(named.text(), known));
            }
        }
    }

    /** An orchestrator may supply a start or stop for a node that has other operations, or an image. */
    private static boolean mayRun(Entity target, List<String> operation) {
        return target.outputs.containsKey(operation)
                || (target.link == null
                        && Set.of("start", "stop").contains(operation.get(1))
                        && (!target.artifacts.isEmpty()
                                || target.outputs.keySet().stream()
                                        .anyMatch(each -> each.get(0).equals(operation.get(0)))));
    }

    static boolean appliesTo(Element activity, Entity target) {
        return !activity.name().equals(Workflow.Verb.CALL_OPERATION.keyname())
                || operationOf(target, activity.getOrSelf("operation").text()) != null
                || target.workflows.containsKey(
                        List.of(activity.getOrSelf("operation").text().split("\\.", 2)));
    }

    /** The interface's name and the member's. An interface may go by its type, and Standard by any spelling. */
    static @Nullable List<String> memberOf(
            Entity entity, String written, Function<InterfaceDefinition, Set<String>> members) {
        int dot = written.lastIndexOf('.');
        String owner = written.substring(0, Math.max(dot, 0));
        String member = written.substring(dot + 1);
        return entity.interfaces.entrySet().stream()
                .filter(each -> members.apply(each.getValue()).contains(member))
                .filter(each -> each.getKey().equalsIgnoreCase(owner)
                        || each.getValue().type().type().isA(owner))
                .min(Comparator.comparing(each -> !each.getKey().equals(owner)))
                .map(each -> List.of(each.getKey(), member))
                .orElse(null);
    }

    private static @Nullable List<String> operationOf(Entity entity, String written) {
        return memberOf(entity, written, each -> each.operations().keySet());
    }

    private static Workflow.@Nullable Verb verbOf(Element activity) {
        for (Workflow.Verb verb : Workflow.Verb.values()) {
            if (verb.keyname().equals(activity.name())) {
                return verb;
            }
        }
        activity.key()
                .problem("unknown activity " + activity.name() + "; "
                        + Problems.choices(
                                activity.name(),
                                Stream.of(Workflow.Verb.values())
                                        .map(Workflow.Verb::keyname)
                                        .toList()));
        return null;
    }

    private static Element subjectOf(Element activity, Workflow.Verb verb) {
        if (verb == Workflow.Verb.SET_STATE) {
            return activity;
        }
        boolean call = verb == Workflow.Verb.CALL_OPERATION;
        (call ? Keynames.OPERATION_CALL : Keynames.WORKFLOW_CALL).checkIfLong(activity);
        return activity.getOrSelf(call ? "operation" : "workflow");
    }

    private void checkInline(Element named, Element given) {
        if (!workflows.has(named.text())) {
            named.problem("there is no workflow " + named.text() + "; "
                    + Problems.choices(
                            named.text(),
                            workflows.entries().stream().map(Element::name).toList()));
            return;
        }
        Element declared = workflows.get(named.text()).get("inputs");
        given.entries().stream()
                .filter(input -> !declared.has(input.name()))
                .forEach(input -> input.key()
                        .problem("workflow " + named.text() + " has no input " + input.name() + "; "
                                + Problems.choices(
                                        input.name(),
                                        declared.entries().stream()
                                                .map(Element::name)
                                                .toList())));
    }
}
