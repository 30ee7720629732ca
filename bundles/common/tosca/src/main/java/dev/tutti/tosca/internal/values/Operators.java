package dev.tutti.tosca.internal.values;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.types.Primitive;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Units;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls a built-in function so that it treats scalars, versions, timestamps and bytes as their types demand (TOSCA 2.0
 * sections 9.1 and 10.2). What it adds to the call needs no types, and so also works on an agent.
 */
final class Operators {
    static final Set<String> ARITHMETIC = Set.of("sum", "difference", "product", "quotient", "remainder");

    private static final Set<String> ORDERING =
            Set.of("greater_than", "greater_or_equal", "less_than", "less_or_equal");
    private static final Set<String> MATCHING =
            Set.of("equal", "valid_values", "has_entry", "has_all_entries", "has_any_entry");
    private static final Pattern LIKE_A_SCALAR = Pattern.compile("-?[0-9.]++ ++\\p{L}\\S*+");

    private Operators() {}

    /** The result may have to be of some type, which is all that tells the units of {@code $sum: [1 kg, 5 g]}. */
    static Operand call(String function, List<Operand> operands, Schema wanted) {
        List<Expression> arguments = Operand.values(operands);
        if (ARITHMETIC.contains(function) && !operands.isEmpty()) {
            return calculate(function, operands, wanted);
        } else if (ORDERING.contains(function) || MATCHING.contains(function)) {
            Schema type = typeOf(operands);
            Value units = type.type() == null && ORDERING.contains(function) ? guessUnits(arguments) : unitsOf(type);
            arguments = arguments.stream()
                    .map(each -> comparable(each, type, units))
                    .toList();
        } else if (function.equals("length")
                && operands.size() == 1
                && operands.get(0).type().get().primitive() == Primitive.BYTES) {
            return Operand.untyped(Expression.call("as.byte_count", arguments));
        }
        return Operand.untyped(Expression.call(function, arguments));
    }

    /** Section 10.2.5: a result with units is in the canonical one. */
    private static Operand calculate(String function, List<Operand> operands, Schema wanted) {
        List<Expression> arguments = new ArrayList<>(Operand.values(operands));
        int scalars = function.equals("sum") || function.equals("difference") ? operands.size() : 1;
        Schema own = typeOf(operands.subList(0, scalars));
        Schema type = own.type() == null && arguments.get(0) instanceof Value.Text ? wanted : own;
        Value units = type.type() == null ? guessUnits(arguments.subList(0, scalars)) : unitsOf(type);
        if (units == null) {
            return Operand.untyped(Expression.call(function, arguments));
        }
        for (int i = 0; i < scalars; i++) {
            if (arguments.get(i) instanceof Value constant && !(constant instanceof Value.Text)) {
                throw new EvaluationException(function + " needs a number with a unit, but got " + constant.brief());
            }
            arguments.set(i, comparable(arguments.get(i), type, units));
        }
        TypeDefinition scalar = type.type();
        String unit = scalar == null ? "" : scalar.inherited("canonical_unit").text();
        Value canonical = new Value.Text(
                unit.isEmpty() ? Units.of(units).ones().stream().findFirst().orElse("") : unit);
        Value integer = new Value.Bool(
                scalar != null && ScalarTypes.numberOf(scalar, scalar.types()).kind() == Kind.INTEGER);
        return new Operand(
                Expression.call("as.scalar", List.of(Expression.call(function, arguments), canonical, integer)),
                () -> type);
    }

    /** The type of what is compared, within lists and maps too. A string yields to a type with an order of its own. */
    private static Schema typeOf(List<Operand> operands) {
        Schema found = Schema.ANY;
        for (Operand operand : operands) {
            Schema type = operand.type().get();
            if (type.primitive() == Primitive.LIST || type.primitive() == Primitive.MAP) {
                type = type.entries();
            }
            if (found.type() == null || (found.primitive() == Primitive.STRING && type.type() != null)) {
                found = type;
            }
        }
        return found;
    }

    private static @Nullable Value unitsOf(Schema schema) {
        Primitive primitive = schema.primitive();
        return primitive != null && primitive.hasUnits() ? ScalarTypes.describe(requireNonNull(schema.type())) : null;
    }

    /** Literals have no type. In the order of their text, 10 GB would be less than 9 MB. */
    private static @Nullable Value guessUnits(List<Expression> arguments) {
        List<String> literals = arguments.stream()
                .filter(Value.class::isInstance)
                .map(each -> ((Value) each).text())
                .toList();
        if (literals.isEmpty() || !literals.stream().allMatch(LIKE_A_SCALAR.asMatchPredicate())) {
            return null;
        }
        return Stream.of(Primitive.SIZE, Primitive.TIME, Primitive.FREQUENCY, Primitive.BITRATE)
                .<Value>map(type -> new Value.Text(type.keyword()))
                .filter(type ->
                        literals.stream().allMatch(text -> Units.of(type).magnitude(text) != null))
                .findFirst()
                .orElseThrow(() -> new EvaluationException("nothing says what units " + literals.get(0)
                        + " is in; take an argument from a property or input with a type"));
    }

    private static Expression comparable(Expression operand, Schema type, @Nullable Value units) {
        if (units != null) {
            return Expression.call("as.number", List.of(operand, units));
        } else if (type.primitive() == Primitive.VERSION) {
            return Expression.call("as.version", List.of(operand));
        } else if (type.primitive() == Primitive.TIMESTAMP) {
            return Expression.call("as.instant", List.of(operand));
        }
        return type.primitive() == Primitive.RANGE ? Expression.call("as.bound", List.of(operand)) : operand;
    }
}
