package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.values.Expressions;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What a requirement asks of its target, beyond types: filters and allocations (TOSCA 2.0 sections 8.5.5 and 8.6). All
 * about the source is already put in, so requirements that ask the same are equal, and can share one search.
 *
 * @param test has a reference in place of each question about the target
 * @param questions by the name of that reference: the function, then its arguments
 * @param amounts by the capability's property
 */
record Criteria(Expression test, Map<String, List<Value>> questions, Map<String, Expression> amounts) {
    private static final Criteria NONE = new Criteria(Workflow.ALWAYS, Map.of(), Map.of());
    private static final Position NOWHERE = new Position("", 1, 1);
    private static final List<Value> TARGET = List.of(new Value.Text("SELF"), new Value.Text("TARGET"));
    private static final Set<String> ABOUT_NODES =
            Set.of("get_property", "get_attribute", Queries.AVAILABLE_ALLOCATION, NodeFilters.HAS_CAPABILITY);

    /** What is compared has the type that the first of the samples gives it, which are capabilities of likely targets. */
    static Criteria of(Demand demand, Entity relationship, Supplier<List<Entity>> samples) {
        if (!demand.hasCriteria()) {
            return NONE;
        }
        EarlyValues constants = relationship.scope.registry.constants;
        Queries queries = relationship.scope.queries(relationship);
        Map<String, List<Value>> questions = new HashMap<>();
        Resolver resolver = (function, path, at) -> {
            if (!ABOUT_NODES.contains(function) || !leadsToTarget(path)) {
                return queries.resolve(function, path, at);
            }
            List<Value> question = Stream.concat(Stream.of(new Value.Text(function)), path.stream())
                    .toList();
            questions.put(question.toString(), question);
            return new Reference.Input(question.toString(), List.of(), NOWHERE);
        };
        Criteria asking = new Criteria(Workflow.ALWAYS, questions, Map.of());
        Link unsettled = relationship.link;
        Resolver typed = queries.answering(resolver, reference -> {
            Schema schema = asking.schemaOf(reference, demand, relationship, samples.get());
            relationship.link = unsettled;
            return schema;
        });
        Expression test = constants.reduce(Assertions.all(demand.filters().stream()
                .map(filter -> NodeFilters.read(filter, typed, TARGET))
                .toList()));
        Map<String, Expression> amounts = new LinkedHashMap<>();
        demand.assignment()
                .get("allocation")
                .entries()
                .forEach(amount -> amounts.put(amount.name(), constants.reduce(Expressions.read(amount, queries))));
        return new Criteria(test, questions, amounts);
    }

    private Schema schemaOf(Reference reference, Demand demand, Entity relationship, List<Entity> samples) {
        List<Value> question = reference instanceof Reference.Input input ? questions.get(input.name()) : null;
        if (question == null) {
            return Schema.ANY;
        }
        Scope scope = relationship.scope;
        String name = question.get(question.size() - 1).text();
        Stream<Schema> answered = samples.stream().map(sample -> {
            try {
                return scope.registry.schemaOf(answer(reference, new Link(relationship, demand, sample)));
            } catch (EvaluationException | Paths.Dangling lacking) {
                return Schema.ANY;
            }
        });
        Stream<TypeDefinition> declared = Stream.concat(
                Stream.of(
                                demand.assignment().get("capability"),
                                demand.definition().capability())
                        .flatMap(named ->
                                Stream.ofNullable(scope.types.lookUp(Family.CAPABILITY, named.source(), named.text()))),
                Stream.concat(
                        Stream.ofNullable(demand.wantedType()), samples.stream().map(sample -> sample.node().type)));
        return Stream.concat(answered, declared.map(type -> NodeFilters.schemaIn(type, name)))
                .filter(schema -> schema.type() != null)
                .findFirst()
                .orElse(Schema.ANY);
    }

    private static boolean leadsToTarget(List<Value> path) {
        String start = path.size() < 2 ? "" : path.get(0).text();
        return start.equals("TARGET")
                || (start.equals("SELF")
                        && List.of("TARGET", "CAPABILITY").contains(path.get(1).text()));
    }

    /** Whether a verdict on a target can change as other requirements are fulfilled. */
    boolean isShifting() {
        return questions.values().stream().anyMatch(each -> each.get(0).text().equals(Queries.AVAILABLE_ALLOCATION));
    }

    EarlyValues.Verdict verdictOn(Link link) {
        return link.source().scope.registry.constants.decide(test, reference -> answer(reference, link));
    }

    /** For a target whose values are not known here. */
    Expression conditionOn(Link link) {
        try {
            return test.reduce(reference -> answer(reference, link));
        } catch (EvaluationException | Paths.Dangling e) {
            link.demand()
                    .assignment()
                    .cannotRun("its node_filter cannot be applied to " + link.target() + ": " + e.getMessage());
            return Workflow.ALWAYS;
        }
    }

    /** Leaves any other reference as it is. */
    Expression answer(Reference reference, Link link) {
        List<Value> question = reference instanceof Reference.Input input ? questions.get(input.name()) : null;
        if (question == null) {
            return reference;
        }
        Entity relationship = link.relationship();
        relationship.link = link;
        return relationship
                .scope
                .queries(relationship)
                .answer(question.get(0).text(), question.subList(1, question.size()), relationship.at());
    }
}
