package dev.tutti.tosca.model;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built-in functions that need nothing but their arguments (TOSCA 2.0 sections 10.2.2 to 10.2.5). */
final class Functions {
    private static final int MANY = Integer.MAX_VALUE;

    /** Properties that each double the one before would otherwise fill the memory. */
    private static final int MAX_RESULT = 16 << 20;

    private record Arity(int least, int most) {}

    private Functions() {}

    static boolean exists(String function) {
        return arity(function) != null;
    }

    static Expression call(String function, List<Expression> arguments) {
        Arity arity = arity(function);
        if (arity == null) {
            throw new EvaluationException("there is no function " + function);
        }
        if (arguments.size() < arity.least() || arguments.size() > arity.most()) {
            String range =
                    arity.most() == MANY ? " or more" : arity.most() > arity.least() ? " or " + arity.most() : "";
            throw new EvaluationException(
                    function + " takes " + arity.least() + range + " arguments, but got " + arguments.size());
        }
        if (!(Expression.list(arguments) instanceof Value.Items values)) {
            return new Expression.Call(function, List.copyOf(arguments));
        }
        try {
            return apply(function, new Arguments(values.items()));
        } catch (EvaluationException e) {
            throw new EvaluationException(function + " " + e.getMessage());
        } catch (ArithmeticException e) {
            throw new EvaluationException(function + " divides by zero or overflows 64 bits");
        }
    }

    private static @Nullable Arity arity(String function) {
        return switch (function) {
            case "not", "length", "round", "floor", "ceil" -> new Arity(1, 1);
            case "join" -> new Arity(1, 2);
            case "token" -> new Arity(3, 3);
            case "and", "or", "concat", "union", "intersection", "sum", "product" -> new Arity(1, MANY);
            case "xor", "equal", "greater_than", "greater_or_equal", "less_than", "less_or_equal" -> new Arity(2, 2);
            case "valid_values", "matches", "has_suffix", "has_prefix", "contains" -> new Arity(2, 2);
            case "has_entry", "has_all_entries", "has_any_entry" -> new Arity(2, 2);
            case "has_key", "has_all_keys", "has_any_key", "difference", "quotient", "remainder" -> new Arity(2, 2);
            default -> null;
        };
    }

    private static Value apply(String function, Arguments in) {
        return switch (function) {
            case "length" ->
                new Value.Whole(
                        in.get(0) instanceof Value.Text text
                                ? text.value().codePoints().count()
                                : in.entries(0).size());
            case "concat" -> in.isList(0) ? new Value.Items(flatten(in).toList()) : join(in, "");
            case "join" -> join(new Arguments(in.list(0)), in.size() > 1 ? in.text(1) : "");
            case "token" -> token(in.text(0), in.text(1), in.whole(2));
            case "union" -> new Value.Items(flatten(in).distinct().toList());
            case "intersection" -> {
                Set<Value> common = new LinkedHashSet<>(in.list(0));
                in.indexes().forEach(i -> common.retainAll(new HashSet<>(in.list(i))));
                yield new Value.Items(List.copyOf(common));
            }
            case "sum" -> fold(in, Math::addExact, Double::sum);
            case "difference" -> fold(in, Math::subtractExact, (a, b) -> a - b);
            case "product" -> fold(in, Math::multiplyExact, (a, b) -> a * b);
            case "quotient" -> {
                if (in.number(1) == 0) {
                    throw new EvaluationException("divides by zero");
                }
                yield new Value.Decimal(in.number(0) / in.number(1));
            }
            case "remainder" -> new Value.Whole(in.whole(0) % in.whole(1));
            // Section 10.2.5.6: a half is rounded down.
            case "round" -> whole(Math.ceil(in.number(0) - 0.5));
            case "floor" -> whole(Math.floor(in.number(0)));
            case "ceil" -> whole(Math.ceil(in.number(0)));
            default -> new Value.Bool(Conditions.holds(function, in));
        };
    }

    private static Stream<Value> flatten(Arguments in) {
        limit(in.indexes().mapToLong(i -> in.list(i).size()).sum());
        return in.indexes().mapToObj(in::list).flatMap(List::stream);
    }

    private static Value join(Arguments parts, String delimiter) {
        StringJoiner joined = new StringJoiner(delimiter);
        parts.indexes().forEach(i -> limit(joined.add(parts.text(i)).length()));
        return new Value.Text(joined.toString());
    }

    private static void limit(long length) {
        if (length > MAX_RESULT) {
            throw new EvaluationException("gives a result longer than " + MAX_RESULT);
        }
    }

    /** Section 10.2.3.4: a run of separators counts as one. */
    private static Value token(String text, String separators, long index) {
        List<Object> tokens = Collections.list(new StringTokenizer(text, separators));
        if (index < 0 || index >= tokens.size()) {
            throw new EvaluationException("finds no part " + index + " in " + new Value.Text(text).brief());
        }
        return new Value.Text(tokens.get((int) index).toString());
    }

    private static Value fold(Arguments in, LongBinaryOperator wholes, DoubleBinaryOperator decimals) {
        return in.all().stream().allMatch(Value.Whole.class::isInstance)
                ? new Value.Whole(
                        in.indexes().mapToLong(in::whole).reduce(wholes).orElseThrow())
                : new Value.Decimal(
                        in.indexes().mapToDouble(in::number).reduce(decimals).orElseThrow());
    }

    private static Value whole(double number) {
        if (!(Math.abs(number) < 0x1p63)) {
            throw new EvaluationException("overflows 64 bits");
        }
        return new Value.Whole((long) number);
    }
}
