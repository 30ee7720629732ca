package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.types.InterfaceDefinition;
import dev.tutti.tosca.internal.types.OperationDefinition;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.values.Expressions;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One node, and the service that takes its place (TOSCA 2.0 section 15). */
record Substitution(Entity outer, Scope inner, Mappings mappings) {
    /** Whether a template's filter lets it take the place of a node (section 15.1). */
    static EarlyValues.Verdict fits(Mappings mappings, Entity node) {
        Queries queries = node.scope.queries(node);
        List<String> unanswered = new ArrayList<>();
        List<Expression> tests = new ArrayList<>();
        tests.add(NodeFilters.about(node, mappings.section().get("substitution_filter"), queries, unanswered::add));
        mappings.values()
                .fixed()
                .forEach((name, value) -> tests.add(Expression.call(
                        "equal",
                        List.of(
                                node.has(false, name)
                                        ? new Reference.Read(node.slot(false, name), List.of(), value.position())
                                        : Value.NULL,
                                Expressions.read(value, Resolver.UNBOUND)))));
        EarlyValues.Verdict verdict =
                node.scope.registry.constants.decide(Assertions.all(tests), reference -> reference);
        return (verdict == EarlyValues.Verdict.UNKNOWN && !unanswered.isEmpty()) ? EarlyValues.Verdict.NO : verdict;
    }

    /** Makes the inner nodes and their relationships. */
    static Substitution of(Entity outer, Blueprint blueprint) {
        Mappings mappings = requireNonNull(blueprint.mappings());
        var substitution = new Substitution(
                outer, new Scope(blueprint, blueprint.inputs(), outer.scope.registry, outer), mappings);
        substitution.passInputs();
        substitution.link();
        mappings.capabilities().forEach(substitution::mapCapability);
        outer.inner = substitution.inner;
        outer.workflows = new HashMap<>();
        mappings.workflows()
                .keySet()
                .forEach(operation -> outer.workflows.put(
                        operation, substitution.nameOf(operation).substring(outer.scope.prefix.length())));
        return substitution;
    }

    /** A value that is known is put in, so that it can be checked and counted by. Any other is read when it is. */
    private void passInputs() {
        for (ValueMappings.Flow flow : mappings.values().inputs()) {
            Expression read = ask("get_property", flow);
            inner.inputs.pass(
                    flow.parameter().get(0),
                    inner.registry.constants.reduce(read) instanceof Value value ? value : read,
                    flow.at());
        }
        inner.inputs.bindFor(outer);
    }

    private Expression ask(String function, ValueMappings.Flow flow) {
        try {
            return outer.scope
                    .queries(outer)
                    .answer(
                            function,
                            Stream.concat(Workflows.SELF.stream(), flow.path().stream())
                                    .toList(),
                            flow.at());
        } catch (Paths.Dangling none) {
            return Value.NULL;
        } catch (EvaluationException e) {
            flow.at().cannotRun(String.valueOf(e.getMessage()));
            return Expressions.unknown(flow.at());
        }
    }

    private void link() {
        Map<String, Map<String, List<Link>>> passed = mappings.requirements().distribute(outer);
        Map<String, List<Entity>> given = new HashMap<>();
        passed.forEach((node, links) -> {
            List<Link> selecting = links.getOrDefault("", List.of());
            if (!selecting.isEmpty() && inner.blueprint.nodes().containsKey(node)) {
                given.put(node, selecting.stream().map(Link::target).distinct().toList());
            }
        });
        new Population(inner).create(given);
        given.forEach((name, nodes) -> nodes.forEach(
                node -> checkSelectable(requireNonNull(inner.blueprint.nodes().get(name)), node)));
        new Linker(inner).link(passed);
    }

    /** Section 15.5.3. */
    private void checkSelectable(Template template, Entity node) {
        Element filter = template.get("node_filter");
        Expression test = NodeFilters.about(node, filter, inner.queries(node), filter::cannotRun);
        TypeDefinition type = template.type(Family.NODE, inner.types);
        if ((type != null && Names.distance(node.type.type(), type.type().name()) < 0)
                || inner.registry.constants.decide(test, reference -> reference) == EarlyValues.Verdict.NO) {
            template.own()
                    .cannotRun(outer + " maps " + node
                            + " to this, but it has another type or does not pass the filter; choose another target");
        } else if (node.selected) {
            node.demand(test);
        }
    }

    private void mapCapability(String name, List<String> pair) {
        Entity capability = outer.capabilities.get(name);
        List<Entity> nodes = inner.graph.instances.getOrDefault(pair.get(0), List.of());
        if (capability != null && !nodes.isEmpty() && nodes.get(0).scope.equals(inner)) {
            capability.mappedTo = nodes.get(0).capabilities.get(pair.get(1));
        }
    }

    /** Section 15.3. An attribute reads what the output does, so it has its value whenever that has. */
    void passOutputs(Map<String, Parameter> outputs) {
        for (Entity capability : outer.capabilities.values()) {
            Entity mapped = capability.mappedTo;
            capability.attributes.replaceAll((name, own) ->
                    mapped != null && mapped.has(true, name) && own.value().equals(Value.NULL)
                            ? new Parameter(
                                    own.kind(),
                                    new Reference.Read(mapped.provide(true, name), List.of(), own.position()),
                                    own.position())
                            : own);
        }
        for (ValueMappings.Flow flow : mappings.values().outputs()) {
            Expression value = flow.parameter().size() == 1
                    ? requireNonNull(outputs.get(flow.parameter().get(0))).value()
                    : inner.queries(null).mapped(flow.at().getOrSelf("mapping"));
            Expression attributes = ask("get_attribute", flow);
            if (attributes instanceof Reference.Read read) {
                set(read.slot(), value, flow.at());
            } else if (attributes instanceof Expression.ListOf all) {
                for (int i = 0; i < all.items().size(); i++) {
                    if (all.items().get(i) instanceof Reference.Read read) {
                        set(read.slot(), entry(value, i, flow.at()), flow.at());
                    }
                }
            }
        }
    }

    private static Expression entry(Expression list, int index, Element at) {
        Reference entry = new Reference.Input(at.text(), List.of(new Value.Whole(index)), at.position());
        try {
            if (!(list instanceof Expression.Call)) {
                return entry.reduce(whole -> list);
            }
            at.cannotRun("the entries of this output cannot be told apart before it has a value; write it as a list");
        } catch (EvaluationException e) {
            at.cannotRun("output " + at.text() + " has no entry " + index + "; give it one for each relationship");
        }
        return Value.NULL;
    }

    private void set(Slot slot, Expression value, Element at) {
        inner.registry
                .ownerOf(slot)
                .attributes
                .computeIfPresent(slot.name(), (name, old) -> new Parameter(old.kind(), value, at.position()));
    }

    /** Section 15.6: each mapped operation, as the workflow that it runs, with the inputs that the node gives it. */
    List<Workflow> operations(Map<String, Workflow> workflows) {
        List<Workflow> mapped = new ArrayList<>();
        mappings.workflows().forEach((operation, name) -> {
            Workflow workflow = requireNonNull(workflows.get(inner.prefix + name));
            Map<String, Expression> assigned = assignedInputs(operation);
            assigned.keySet().retainAll(workflow.inputs().keySet());
            Map<String, Parameter> inputs = new LinkedHashMap<>(workflow.inputs());
            Set<String> required = new LinkedHashSet<>(workflow.required());
            required.removeAll(assigned.keySet());
            // Only a constant can be a default, which a caller may override.
            assigned.forEach((input, value) -> inputs.computeIfPresent(
                    input,
                    (any, old) -> value instanceof Value ? new Parameter(old.kind(), value, old.position()) : null));
            Workflow bound = workflow.map(expression -> expression.reduce(
                    reference -> reference instanceof Reference.Input input && !inputs.containsKey(input.name())
                            ? assigned.getOrDefault(input.name(), reference)
                            : reference));
            Map<String, Expression> validations = new LinkedHashMap<>(bound.validations());
            validations.keySet().retainAll(inputs.keySet());
            validations.forEach((input, test) -> checkAssigned(operation, input, test, assigned));
            mapped.add(new Workflow(
                    nameOf(operation),
                    inputs,
                    required,
                    validations,
                    bound.precondition(),
                    bound.steps(),
                    bound.outputs(),
                    bound.position()));
        });
        return mapped;
    }

    private void checkAssigned(
            List<String> operation, String input, Expression test, Map<String, Expression> assigned) {
        if (assigned.get(input) instanceof Value value
                && !value.equals(Value.NULL)
                && inner.registry.constants.decide(
                                test,
                                reference -> reference instanceof Reference.Input read
                                        ? assigned.getOrDefault(read.name(), reference)
                                        : reference)
                        == EarlyValues.Verdict.NO) {
            outer.at()
                    .cannotRun(
                            "input " + input + " of " + String.join(".", operation)
                                    + " does not meet the constraints of the workflow that this is mapped to; give it a value that does");
        }
    }

    private Map<String, Expression> assignedInputs(List<String> operation) {
        Map<String, Expression> assigned = new LinkedHashMap<>();
        InterfaceDefinition owner = outer.interfaces.get(operation.get(0));
        OperationDefinition definition =
                owner == null ? null : owner.operations().get(operation.get(1));
        if (definition != null) {
            definition.inputs().forEach((name, input) -> {
                if (input.value().exists()) {
                    assigned.put(
                            name,
                            inner.registry.constants.reduce(
                                    outer.scope.typing(outer).value(input, input.value(), "input " + name)));
                }
            });
        }
        return assigned;
    }

    private String nameOf(List<String> operation) {
        return inner.prefix + String.join(".", operation);
    }
}
