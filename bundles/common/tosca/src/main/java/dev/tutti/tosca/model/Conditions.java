package dev.tutti.tosca.model;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The boolean functions (TOSCA 2.0 section 10.2.2). */
final class Conditions {
    private static final int SHORT_TEXT = 200;
    private static final long DEEP_STACK = 64 << 20;

    private Conditions() {}

    static boolean holds(String function, Arguments in) {
        return switch (function) {
            case "and" -> in.indexes().allMatch(in::bool);
            case "or" -> in.indexes().anyMatch(in::bool);
            case "not" -> !in.bool(0);
            case "xor" -> in.bool(0) != in.bool(1);
            case "equal" -> same(in.get(0), in.get(1));
            case "greater_than" -> compare(in) > 0;
            case "greater_or_equal" -> compare(in) >= 0;
            case "less_than" -> compare(in) < 0;
            case "less_or_equal" -> compare(in) <= 0;
            case "valid_values" -> has(in.list(1), in.get(0));
            case "matches" -> matches(in.text(0), in.text(1));
            case "has_prefix" ->
                in.isList(0)
                        ? Collections.indexOfSubList(in.list(0), in.list(1)) == 0
                        : in.text(0).startsWith(in.text(1));
            case "has_suffix" ->
                in.isList(0) ? endsWith(in.list(0), in.list(1)) : in.text(0).endsWith(in.text(1));
            case "contains" ->
                in.isList(0)
                        ? Collections.indexOfSubList(in.list(0), in.list(1)) >= 0
                        : in.text(0).contains(in.text(1));
            case "has_entry" -> has(in.entries(0), in.get(1));
            case "has_all_entries" -> in.list(1).stream().allMatch(entry -> has(in.entries(0), entry));
            case "has_any_entry" -> in.list(1).stream().anyMatch(entry -> has(in.entries(0), entry));
            case "has_key" -> in.map(0).containsKey(in.text(1));
            case "has_all_keys" -> in.list(1).stream().map(Value::text).allMatch(in.map(0)::containsKey);
            case "has_any_key" -> in.list(1).stream().map(Value::text).anyMatch(in.map(0)::containsKey);
            default -> throw new IllegalArgumentException(function);
        };
    }

    private static boolean endsWith(List<Value> list, List<Value> end) {
        return end.size() <= list.size()
                && list.subList(list.size() - end.size(), list.size()).equals(end);
    }

    private static boolean has(Collection<Value> values, Value wanted) {
        return values.stream().anyMatch(value -> same(value, wanted));
    }

    private static boolean same(Value a, Value b) {
        return (isNumber(a) && isNumber(b)) ? compare(new Arguments(List.of(a, b))) == 0 : a.equals(b);
    }

    private static boolean isNumber(Value value) {
        return value instanceof Value.Whole || value instanceof Value.Decimal;
    }

    private static int compare(Arguments in) {
        if (in.get(0) instanceof Value.Text a && in.get(1) instanceof Value.Text b) {
            return Arrays.compare(
                    a.value().codePoints().toArray(), b.value().codePoints().toArray());
        } else if (in.get(0) instanceof Value.Whole a && in.get(1) instanceof Value.Whole b) {
            return Long.compare(a.value(), b.value());
        }
        return in.number(0) == in.number(1) ? 0 : Double.compare(in.number(0), in.number(1));
    }

    /** Java's matcher recurses for each repeat of a group, so a long text needs a thread with a deep stack. */
    private static boolean matches(String text, String pattern) {
        if (text.length() < SHORT_TEXT) {
            return find(text, pattern);
        }
        try {
            return CompletableFuture.supplyAsync(
                            () -> find(text, pattern),
                            work -> new Thread(null, work, "tosca-pattern", DEEP_STACK).start())
                    .join();
        } catch (CompletionException e) {
            throw new EvaluationException(
                    String.valueOf(requireNonNull(e.getCause()).getMessage()));
        }
    }

    private static boolean find(String text, String pattern) {
        try {
            return Pattern.compile(pattern).matcher(new Metered(text)).find();
        } catch (PatternSyntaxException e) {
            throw new EvaluationException("needs a regular expression: " + e.getDescription());
        } catch (StackOverflowError e) {
            throw new EvaluationException(
                    "cannot try this pattern on so long a text; repeat a class such as [a-z], not a group");
        }
    }

    /** Text that can be read only so often, which ends a pattern that would backtrack for years. */
    private static final class Metered implements CharSequence {
        private final String text;
        private int reads;

        Metered(String text) {
            this.text = text;
        }

        static EvaluationException exhausted() {
            return new EvaluationException("gave up on a pattern that backtracks too much");
        }

        @Override
        public char charAt(int index) {
            if (++reads > 50_000_000) {
                throw exhausted();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
