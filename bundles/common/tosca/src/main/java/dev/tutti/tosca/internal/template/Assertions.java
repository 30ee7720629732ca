package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.values.Clauses;
import dev.tutti.tosca.internal.values.Expressions;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Says the Simple Profile's conditions (1.3 sections 3.6.24 and 3.6.25) as the TOSCA 2.0 ones that mean the same. */
record Assertions(Resolver resolver, List<Value> owner) {
    /** A condition in either grammar, or a list of them that must all hold. */
    static Expression of(Element condition, Resolver resolver, List<Value> owner) {
        if (condition.isEmpty()) {
            return Workflow.ALWAYS;
        } else if (!condition.isTosca2()) {
            return all(new Assertions(resolver, owner).clauses(condition));
        }
        List<Expression> tests = new ArrayList<>();
        for (Element clause : condition.isList() ? condition.items() : List.of(condition)) {
            Expression test = Expressions.read(clause, resolver);
            if (test instanceof Expression.Call || test instanceof Reference || test instanceof Value.Bool) {
                tests.add(test);
            } else {
                clause.problem(condition.name()
                        + " must be a condition, such as {$equal: [{$get_attribute: [SELF, mode]}, eco]}");
            }
        }
        return all(tests);
    }

    static Expression all(List<Expression> tests) {
        return tests.isEmpty() ? Workflow.ALWAYS : tests.size() == 1 ? tests.get(0) : Expression.call("and", tests);
    }

    private List<Expression> clauses(Element list) {
        return entriesOf(list).map(this::clause).toList();
    }

    private Expression clause(Element clause) {
        return switch (clause.name()) {
            case "and", "assert" -> all(clauses(clause));
            case "or" ->
                clause.items().isEmpty()
                        ? Workflow.ALWAYS
                        : Expression.call(
                                "or",
                                clause.items().stream()
                                        .map(item -> all(clauses(item)))
                                        .toList());
            case "not" -> Expression.call("not", List.of(all(clauses(clause))));
            default -> assertion(clause);
        };
    }

    private Expression assertion(Element attribute) {
        try {
            List<Value> path = Stream.concat(owner.stream(), Stream.of(new Value.Text(attribute.name())))
                    .toList();
            Expression subject = resolver.resolve("get_attribute", path, attribute.key());
            return all(entriesOf(attribute)
                    .map(constraint -> Clauses.test(
                            constraint,
                            subject,
                            subject instanceof Reference read ? resolver.schemaOf(read) : Schema.ANY))
                    .toList());
        } catch (EvaluationException e) {
            attribute.key().problem(String.valueOf(e.getMessage()));
            return Expressions.unknown(attribute);
        }
    }

    private static Stream<Element> entriesOf(Element listOrMap) {
        return (listOrMap.isList() ? listOrMap.items().stream() : Stream.of(listOrMap))
                .flatMap(item -> item.entries().stream());
    }
}
