package dev.tutti.tosca.internal.values;

import dev.tutti.tosca.internal.types.Primitive;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.List;

/** Says a Simple Profile constraint (1.3 section 3.6.3) as the TOSCA 2.0 validation clause that means the same. */
record Constraints(Element constraint, Schema schema, Resolver resolver) {
    private static final List<String> OPERATORS = List.of(
            "equal",
            "greater_than",
            "greater_or_equal",
            "less_than",
            "less_or_equal",
            "in_range",
            "valid_values",
            "length",
            "min_length",
            "max_length",
            "pattern",
            "schema");

    static Expression translate(Element constraint, Schema schema, Resolver resolver) {
        try {
            return new Constraints(constraint, schema, resolver).clause();
        } catch (EvaluationException e) {
            constraint.problem(constraint.name() + " does not suit the type: " + e.getMessage());
            return Expressions.unknown(constraint);
        }
    }

    private Expression clause() {
        Expression value = Clauses.subject(List.of(), constraint);
        return switch (constraint.name()) {
            case "equal", "greater_than", "greater_or_equal", "less_than", "less_or_equal" ->
                compare(constraint.name(), value, operand(constraint));
            case "valid_values" ->
                compare(
                        "valid_values",
                        value,
                        Expression.list(
                                constraint.items().stream().map(this::operand).toList()));
            case "length" -> length("equal", value);
            case "min_length" -> length("greater_or_equal", value);
            case "max_length" -> length("less_or_equal", value);
            case "pattern" ->
                Expression.call("matches", List.of(value, new Value.Text("\\A(?:" + constraint.text() + ")\\z")));
            case "in_range" -> inRange();
            // Section 3.6.3.1 leaves it to the orchestrator whether to test against such a schema.
            case "schema" -> new Value.Bool(true);
            default -> {
                constraint
                        .key()
                        .problem("unknown constraint " + constraint.name() + "; "
                                + Problems.choices(constraint.name(), OPERATORS));
                yield Expressions.unknown(constraint);
            }
        };
    }

    private Expression length(String comparison, Expression value) {
        if (!(constraint.scalar() instanceof Value.Whole length)) {
            constraint.problem(constraint.name() + " must be an integer");
            return Expressions.unknown(constraint);
        }
        return Expression.call(comparison, List.of(Expression.call("length", List.of(value)), length));
    }

    /** A range is in a range if both its ends are. */
    private Expression inRange() {
        if (!constraint.isList() || constraint.items().size() != 2) {
            constraint.problem("in_range takes two bounds, as in [1, 10]");
            return Expressions.unknown(constraint);
        }
        List<Expression> tests = new ArrayList<>();
        for (int end = 0; end < 2; end++) {
            Element bound = constraint.items().get(end);
            Expression value = Clauses.subject(
                    schema.primitive() == Primitive.RANGE ? List.of(new Value.Whole(end)) : List.of(), constraint);
            if (!bound.text().equals("UNBOUNDED")) {
                tests.add(compare(end == 0 ? "greater_or_equal" : "less_or_equal", value, operand(bound)));
            }
        }
        return tests.isEmpty() ? new Value.Bool(true) : Expression.call("and", tests);
    }

    /** Where text is compared, 1.10 is not the number 1.1. */
    private Expression operand(Element operand) {
        if (!operand.isScalar() || schema.kind() != Kind.STRING) {
            return Expressions.read(operand, resolver);
        }
        boolean major = schema.primitive() == Primitive.VERSION && operand.scalar() instanceof Value.Whole;
        return new Value.Text(operand.text() + (major ? ".0" : ""));
    }

    private Expression compare(String function, Expression value, Expression operand) {
        return Operators.call(function, List.of(new Operand(value, () -> schema), Operand.untyped(operand)), Schema.ANY)
                .value();
    }
}
