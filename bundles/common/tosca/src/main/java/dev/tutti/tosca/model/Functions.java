package dev.tutti.tosca.model;

import java.math.RoundingMode;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;

/** The built-in functions that need nothing but their arguments (TOSCA 2.0 sections 10.2.2 to 10.2.5). */
final class Functions {
    private static final int MANY = Integer.MAX_VALUE;

    /** Properties that each double the one before would otherwise fill the memory. */
    private static final int MAX_RESULT = 16 << 20;

    private record Arity(int least, int most) {}

    private static final Map<String, Arity> ARITIES = new LinkedHashMap<>();

    static {
        define(1, MANY, "concat and or union intersection sum product");
        define(1, 2, "join");
        define(3, 3, "token");
        define(1, 1, "not length round floor ceil");
        define(2, 2, "xor equal greater_than greater_or_equal less_than less_or_equal valid_values matches");
        define(2, 2, "has_suffix has_prefix contains has_entry has_all_entries has_any_entry");
        define(2, 2, "has_key has_all_keys has_any_key difference quotient remainder");
        // Those with a dot are the reader's own, for what a template says by its types or by its form.
        define(1, 1, "as.version as.instant as.bound as.byte_count each.of");
        define(2, 2, "as.number map.of");
        define(3, 3, "as.scalar");
        define(2, MANY, "part.of");
    }

    private Functions() {}

    static List<String> standardNames() {
        return ARITIES.keySet().stream().filter(name -> !name.contains(".")).toList();
    }

    static boolean exists(String function) {
        return ARITIES.containsKey(function);
    }

    static Expression call(String function, List<Expression> arguments) {
        Arity arity = ARITIES.get(function);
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
            throw new EvaluationException((function.contains(".") ? "this" : function) + " " + e.getMessage());
        } catch (ArithmeticException e) {
            throw new EvaluationException(function + " divides by zero or overflows 64 bits");
        }
    }

    /** Section 10.2.2.1: an earlier argument may settle the result, and so guard a later one. */
    static boolean settles(String function, Expression argument) {
        return argument instanceof Value.Bool bool && function.equals(bool.value() ? "or" : "and");
    }

    private static void define(int least, int most, String functions) {
        for (String function : functions.split(" ", -1)) {
            ARITIES.put(function, new Arity(least, most));
        }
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
            case "round" -> rounded(in, in.number(0) < 0 ? RoundingMode.HALF_UP : RoundingMode.HALF_DOWN);
            case "floor" -> rounded(in, RoundingMode.FLOOR);
            case "ceil" -> rounded(in, RoundingMode.CEILING);
            case "map.of" -> mapOf(new Arguments(in.list(0)), in.list(1));
            case "part.of" -> partOf(in);
            case Expression.Call.EACH -> in.get(0);
            default ->
                function.startsWith("as.")
                        ? Conversions.apply(function, in)
                        : new Value.Bool(Conditions.holds(function, in));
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

    private static Value rounded(Arguments in, RoundingMode mode) {
        return new Value.Whole(Units.exact(in.get(0)).setScale(0, mode).longValueExact());
    }

    /** Section 10.1: a map with functions as keys. */
    private static Value mapOf(Arguments keys, List<Value> values) {
        if (keys.size() != values.size()) {
            throw new EvaluationException("needs as many keys as values");
        }
        Map<String, Value> entries = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            if (entries.put(keys.text(i), values.get(i)) != null) {
                throw new EvaluationException("gives the key " + keys.text(i) + " twice; make the keys differ");
            }
        }
        return new Value.Entries(Collections.unmodifiableMap(entries));
    }

    /** Section 10.2.1: a way into a value, with functions as steps. */
    private static Value partOf(Arguments in) {
        Value part = in.get(0);
        for (int i = 1; i < in.size() && !(part instanceof Value.Null); i++) {
            if (!(Reduction.child(part, in.get(i)) instanceof Value child)) {
                throw new EvaluationException("finds no entry " + in.get(i).brief());
            }
            part = child;
        }
        return part;
    }
}
