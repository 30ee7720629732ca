package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.values.Clauses;
import dev.tutti.tosca.internal.values.Expressions;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.internal.values.Typing;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads imperative workflows (TOSCA 2.0 section 13.2; Simple Profile 1.3 sections 3.6.26, 3.6.27 and 3.8.7). */
record Workflows(
        Graph graph, Element template, Types types, Clauses clauses, Function<@Nullable Entity, Resolver> resolvers) {
    static final List<Value> SELF = List.of(new Value.Text("SELF"));

    Map<String, Workflow> read() {
        Element section = template.get("workflows");
        if (section.exists() && section.isEmpty() && section.isTosca2()) {
            section.problem("workflows must be a map; add a workflow, or remove this");
        }
        Map<String, Workflow> workflows = new LinkedHashMap<>();
        for (Element workflow : section.entries()) {
            Keynames.WORKFLOW.check(workflow);
            if (workflow.has("implementation") && workflow.has("steps")) {
                workflow.get("steps").key().problem("a workflow has steps or an implementation, not both; remove one");
            } else if (workflow.has("implementation")) {
                workflow.get("implementation")
                        .key()
                        .cannotRun("a workflow in another language cannot be run; give it steps");
            }
            workflows.put(workflow.name(), workflow(workflow));
        }
        List<String> loop = Loops.first(
                workflows.keySet(),
                name -> workflows.containsKey(name) ? workflows.get(name).inlined() : List.of());
        if (!loop.isEmpty()) {
            section.get(loop.get(0))
                    .key()
                    .cannotRun("these workflows inline each other without end: " + String.join(" -> ", loop)
                            + "; remove one inline");
        }
        return workflows;
    }

    private Workflow workflow(Element workflow) {
        Map<String, Parameter> inputs = new LinkedHashMap<>();
        Set<String> required = new LinkedHashSet<>();
        Map<String, Expression> validations = new LinkedHashMap<>();
        for (Element input : workflow.get("inputs").entries()) {
            Property definition = Property.define(null, input, Keynames.PARAMETER, types);
            Expression preset = new Typing(types, clauses, resolvers.apply(null))
                    .value(definition, definition.value(), "the default of " + input.name());
            inputs.put(
                    input.name(),
                    new Parameter(
                            definition.schema().kind(), preset, input.key().position()));
            if (definition.required() && !definition.value().exists()) {
                required.add(input.name());
            }
            Expression validation = Assertions.all(clauses.conditionsOn(
                    new Reference.Input(input.name(), List.of(), input.position()),
                    definition.schema(),
                    scope(workflow, null)));
            if (!validation.equals(Workflow.ALWAYS)) {
                validations.put(input.name(), validation);
            }
        }
        Map<String, Workflow.Step> steps = new LinkedHashMap<>();
        Element written = workflow.get("steps");
        written.entries().forEach(step -> add(step, workflow, steps));
        List<String> loop = Loops.first(
                written.entries().stream().map(Element::name).toList(),
                name -> Stream.of("on_success", "on_failure")
                        .flatMap(key -> successors(written.get(name).get(key), written).stream())
                        .toList());
        if (!loop.isEmpty()) {
            written.get(loop.get(0))
                    .key()
                    .problem("these steps wait for each other: " + String.join(" -> ", loop) + "; break the cycle");
        }
        Map<String, Expression> outputs = new LinkedHashMap<>();
        workflow.get("outputs")
                .entries()
                .forEach(output -> outputs.put(output.name(), output(output, scope(workflow, null))));
        return new Workflow(
                workflow.name(),
                inputs,
                required,
                validations,
                precondition(workflow),
                steps,
                outputs,
                workflow.key().position());
    }

    private static Expression output(Element output, Resolver resolver) {
        Element mapping = output.getOrSelf("mapping");
        if (!mapping.isList()) {
            Keynames.PARAMETER.check(output);
            return Expressions.read(output.get("value"), resolver);
        }
        try {
            return resolver.resolve(
                    "get_attribute",
                    mapping.items().stream().map(Element::scalar).toList(),
                    mapping);
        } catch (EvaluationException e) {
            mapping.problem(String.valueOf(e.getMessage()));
            return Expressions.unknown(mapping);
        }
    }

    private Expression precondition(Element workflow) {
        List<Expression> tests = new ArrayList<>();
        if (workflow.has("precondition")) {
            tests.add(Assertions.of(workflow.get("precondition"), scope(workflow, null), SELF));
        }
        for (Element each : workflow.get("preconditions").items()) {
            Keynames.PRECONDITION.check(each);
            targetsOf(each)
                    .forEach(target -> tests.add(Assertions.of(each.get("condition"), scope(workflow, target), SELF)));
        }
        return Assertions.all(tests);
    }

    /** A step with several targets forks into one for each, and joins them again. */
    private void add(Element step, Element workflow, Map<String, Workflow.Step> steps) {
        Keynames.WORKFLOW_STEP.check(step);
        if (!step.has("activities")) {
            step.problem("a step needs activities; add them");
        }
        List<Entity> targets = targetsOf(step);
        List<Element> written = step.get("activities").namedItems();
        var activities = new Activities(template.get("workflows"));
        activities.check(written, targets);
        List<String> onSuccess = successors(step.get("on_success"), workflow.get("steps"));
        List<String> onFailure = successors(step.get("on_failure"), workflow.get("steps"));
        String join = unused(step.name() + " end", workflow, steps);
        List<String> branches = new ArrayList<>();
        for (Entity target : targets) {
            Resolver resolver = scope(workflow, target);
            String name =
                    targets.size() == 1 ? step.name() : unused(step.name() + " of " + target.name, workflow, steps);
            branches.add(name);
            steps.put(
                    name,
                    step(
                            target,
                            Assertions.of(step.get("filter"), resolver, SELF),
                            activities.of(written, target, resolver),
                            targets.size() == 1 ? onSuccess : List.of(join),
                            onFailure,
                            step));
        }
        Entity any =
                targets.isEmpty() ? graph.nodes.values().stream().findFirst().orElse(null) : targets.get(0);
        if (targets.size() != 1 && any != null) {
            steps.put(
                    step.name(),
                    step(
                            any,
                            Workflow.ALWAYS,
                            List.of(),
                            branches.isEmpty() ? List.of(join) : branches,
                            List.of(),
                            step));
            steps.put(join, step(any, Workflow.ALWAYS, List.of(), onSuccess, List.of(), step));
        }
    }

    static Workflow.Step step(
            Entity target,
            Expression filter,
            List<Workflow.Activity> activities,
            List<String> onSuccess,
            List<String> onFailure,
            Element at) {
        Link link = target.link;
        return new Workflow.Step(
                link == null ? target.name : link.source().name,
                link == null ? "" : target.name,
                filter,
                activities,
                onSuccess,
                onFailure,
                at.key().position());
    }

    private static String unused(String wanted, Element workflow, Map<String, Workflow.Step> steps) {
        String name = wanted;
        while (workflow.get("steps").has(name) || steps.containsKey(name)) {
            name += "'";
        }
        return name;
    }

    private static List<String> successors(Element listed, Element steps) {
        List<String> names = new ArrayList<>();
        for (Element named : listed.isScalar() ? List.of(listed) : listed.items()) {
            if (steps.has(named.text())) {
                names.add(named.text());
            } else {
                named.problem("there is no step " + named.text() + "; "
                        + Problems.choices(
                                named.text(),
                                steps.entries().stream().map(Element::name).toList()));
            }
        }
        return names.stream().distinct().toList();
    }

    private List<Entity> targetsOf(Element aimed) {
        List<Entity> nodes = graph.nodesCalled(aimed.get("target"), template.get("groups"));
        Element requirement = aimed.get("target_relationship");
        if (!requirement.exists()) {
            return nodes;
        }
        List<Entity> relationships = new ArrayList<>();
        for (Entity node : nodes) {
            if (!node.features.requirements().containsKey(requirement.text())) {
                requirement.problem(node + " has no requirement " + requirement.text() + "; "
                        + Problems.choices(
                                requirement.text(), node.features.requirements().keySet()));
            }
            node.requirements
                    .getOrDefault(requirement.text(), List.of())
                    .forEach(link -> relationships.add(link.relationship()));
        }
        // TOSCA cannot pick one of a requirement's relationships, so the writer does it in the metadata.
        Element only = aimed.get("metadata").get("relationship");
        relationships.removeIf(each -> only.exists() && !each.name.equals(only.text()));
        return relationships;
    }

    /** A workflow's own inputs hide the template's. */
    private Resolver scope(Element workflow, @Nullable Entity self) {
        Resolver outer = resolvers.apply(self);
        Element own = workflow.get("inputs");
        return outer.answering(
                (function, arguments, at) -> function.equals("get_input")
                                && !arguments.isEmpty()
                                && own.has(arguments.get(0).text())
                        ? new Reference.Input(
                                arguments.get(0).text(),
                                List.copyOf(arguments.subList(1, arguments.size())),
                                at.position())
                        : outer.resolve(function, arguments, at),
                reference -> reference instanceof Reference.Input input && own.has(input.name())
                        ? Property.define(null, own.get(input.name()), Keynames.PARAMETER, types)
                                .schema()
                                .at(input.path())
                        : Schema.ANY);
    }
}
