package dev.tutti.tosca.internal.values;

import dev.tutti.tosca.internal.types.Primitive;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says a Simple Profile constraint (1.3 section 3.6.3) as the TOSCA 2.0 validation clause that means the same. */
final class Constraints {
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
            "pattern");

    private Constraints() {}

    static Expression translate(Element constraint, @Nullable Primitive primitive) {
        Expression value = Clauses.subject(List.of(), constraint);
        Expression operand = operand(constraint, primitive);
        return switch (constraint.name()) {
            case "equal", "greater_than", "greater_or_equal", "less_than", "less_or_equal" ->
                call(constraint.name(), value, operand);
            case "valid_values" ->
                call(
                        "valid_values",
                        value,
                        Expression.list(constraint.items().stream()
                                .map(item -> operand(item, primitive))
                                .toList()));
            case "length" -> call("equal", call("length", value), constraint.scalar());
            case "min_length" -> call("greater_or_equal", call("length", value), constraint.scalar());
            case "max_length" -> call("less_or_equal", call("length", value), constraint.scalar());
            case "pattern" -> call("matches", value, new Value.Text("\\A(?:" + constraint.text() + ")\\z"));
            case "in_range" -> inRange(constraint, primitive);
            case "schema" -> {
                constraint.key().unsupported("the schema constraint", "remove it");
                yield Expressions.unknown(constraint);
            }
            default -> {
                constraint
                        .key()
                        .problem("unknown constraint " + constraint.name() + "; " + Problems.choices(OPERATORS));
                yield Expressions.unknown(constraint);
            }
        };
    }

    /** A range is in a range if both its ends are. */
    private static Expression inRange(Element constraint, @Nullable Primitive primitive) {
        if (!constraint.isList() || constraint.items().size() != 2) {
            constraint.problem("in_range takes two bounds, as in [1, 10]");
            return Expressions.unknown(constraint);
        }
        List<Expression> tests = new ArrayList<>();
        for (int end = 0; end < 2; end++) {
            Element bound = constraint.items().get(end);
            Expression value = Clauses.subject(
                    primitive == Primitive.RANGE ? List.of(new Value.Whole(end)) : List.of(), constraint);
            if (!bound.text().equals("UNBOUNDED")) {
                tests.add(call(end == 0 ? "greater_or_equal" : "less_or_equal", value, operand(bound, primitive)));
            }
        }
        return tests.isEmpty() ? new Value.Bool(true) : new Expression.Call("and", tests);
    }

    /** Where text is compared, 1.10 is not the number 1.1. */
    private static Expression operand(Element operand, @Nullable Primitive primitive) {
        return (operand.isScalar() && primitive != null && primitive.kind() == Kind.STRING)
                ? new Value.Text(operand.text())
                : Expressions.read(operand, Clauses.RESOLVER);
    }

    private static Expression call(String function, Expression... arguments) {
        return new Expression.Call(function, List.of(arguments));
    }
}
