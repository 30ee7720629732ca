package dev.tutti.tosca.internal.values;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.tosca.internal.grammar.Versions;
import dev.tutti.tosca.internal.types.Primitive;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tests values against validation clauses (TOSCA 2.0 section 9.10), comparing them as their type orders them. */
public final class Clauses {
    static final Resolver RESOLVER = (function, arguments, at) -> {
        if (!function.equals("value")) {
            throw new EvaluationException(
                    function + " in a validation clause is not supported yet; compare with a constant");
        }
        return subject(arguments, at);
    };

    private static final Set<String> COMPARISONS =
            Set.of("equal", "greater_than", "greater_or_equal", "less_than", "less_or_equal", "valid_values");

    private record Use(Element clause, @Nullable Primitive primitive) {}

    private final Map<Use, Expression> parsed = new HashMap<>();
    private final Map<TypeDefinition, Units> units = new HashMap<>();

    /** A Simple Profile constraint on something else than a value of its own definition. */
    public static Expression test(Element constraint, Expression subject) {
        return Constraints.translate(constraint, null)
                .reduce(reference -> Expressions.isUnknown(reference) ? reference : subject);
    }

    /** The value under test, or a part of it. */
    static Expression subject(List<Value> path, Element at) {
        return new Reference.Input("$value", path, at.position());
    }

    Expression parse(Element clause, Schema schema) {
        return parsed.computeIfAbsent(new Use(clause, schema.primitive()), use -> {
            Expression test = clause.isTosca2()
                    ? Expressions.read(clause, RESOLVER)
                    : Constraints.translate(clause, use.primitive());
            if (!(test instanceof Expression.Call || test instanceof Reference || test instanceof Value.Bool)) {
                clause.problem("validation must be a condition, such as {$less_than: [$value, 10]}");
            }
            return test;
        });
    }

    Units units(TypeDefinition type) {
        return units.computeIfAbsent(type, Units::of);
    }

    void check(Value value, Schema schema, Element at, String what) {
        for (Element clause : schema.allClauses()) {
            String rule = clause.isTosca2() ? "the validation clause" : clause.name() + ": " + shown(clause);
            try {
                if (evaluate(parse(clause, schema), value, schema).equals(new Value.Bool(false))) {
                    at.problem(
                            what + " is " + value.brief() + ", but must meet " + rule + " (" + clause.position() + ")");
                }
            } catch (EvaluationException e) {
                at.problem(
                        what + " cannot be tested against " + rule + " (" + clause.position() + "): " + e.getMessage());
            }
        }
    }

    private static String shown(Element operand) {
        return operand.isList()
                ? operand.items().stream().map(Element::text).collect(joining(", ", "[", "]"))
                : operand.text();
    }

    private Expression evaluate(Expression test, Value value, Schema schema) {
        if (!(test instanceof Expression.Call call)) {
            return test.reduce(reference -> Expressions.isUnknown(reference) ? reference : value);
        }
        List<Expression> arguments = new ArrayList<>();
        Schema compared = Schema.ANY;
        for (Expression argument : call.arguments()) {
            Expression result = evaluate(argument, value, schema);
            // Section 10.2.2.1: an earlier argument may guard a later one.
            if (result instanceof Value.Bool bool && call.function().equals(bool.value() ? "or" : "and")) {
                return bool;
            }
            arguments.add(result);
            if (argument instanceof Reference.Input part && COMPARISONS.contains(call.function())) {
                compared = schemaAt(schema, part.path());
            }
        }
        Schema order = compared;
        return Expression.call(
                call.function(),
                arguments.stream().map(each -> comparable(each, order)).toList());
    }

    private static Schema schemaAt(Schema whole, List<Value> path) {
        Schema schema = whole;
        for (Value step : path) {
            Property property = schema.properties().get(step.text());
            schema = property != null
                    ? property.schema()
                    : schema.primitive() == Primitive.RANGE ? schema : schema.entries();
        }
        return schema;
    }

    private Expression comparable(Expression operand, Schema schema) {
        Primitive primitive = schema.primitive();
        if (primitive != null && operand instanceof Value.Items list) {
            return Expression.list(
                    list.items().stream().map(item -> comparable(item, schema)).toList());
        }
        if (primitive == null || !(operand instanceof Value.Text text)) {
            return operand;
        }
        Optional<Value> comparable = switch (primitive) {
            case RANGE -> Optional.of(new Value.Whole(Long.MAX_VALUE));
            case VERSION -> Optional.ofNullable(Versions.sortable(text.value())).map(Value.Text::new);
            case TIMESTAMP ->
                Optional.ofNullable(Timestamps.parse(text.value(), true))
                        .map(time -> new Value.Whole(ChronoUnit.MILLIS.between(Instant.EPOCH, time)));
            default ->
                primitive.hasUnits()
                        ? Optional.ofNullable(
                                        units(requireNonNull(schema.type())).measure(text.value()))
                                .map(measure -> new Value.Decimal(measure.size()))
                        : Optional.of(text);
        };
        return comparable.orElseThrow(() -> new EvaluationException(text.brief() + " is not " + primitive.wanted()));
    }
}
