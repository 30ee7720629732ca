package dev.tutti.twins.internal;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a device's model says of one value. A value is a String, Long, Double or Boolean. */
record Definition(String name, Fields facets) {
    private static final int LONGEST_TEXT = 512;
    private static final Pattern NUMBER = Pattern.compile("[-+]?+(\\d++\\.?+\\d*+|\\.\\d++)([eE][-+]?+\\d{1,3}+)?+");

    String type() {
        return facets.text("type", "string");
    }

    /** As KubeEdge names it. */
    String busType() {
        return type().equals("integer") ? "int" : type();
    }

    boolean isWritable() {
        return Boolean.TRUE.equals(facets.get("writable"));
    }

    /** As the event bus has it, where all values are text. */
    static String text(Object value) {
        return value instanceof Double number && Double.isFinite(number)
                ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                : value.toString();
    }

    /** Reads text, or a value of another type that means the same. */
    Object parse(Object given) throws Refusal {
        Object value = typed(text(given));
        checkBound(value, "min", "at least", order -> order >= 0);
        checkBound(value, "max", "at most", order -> order <= 0);
        checkBound(value, "above", "more than", order -> order > 0);
        checkBound(value, "below", "less than", order -> order < 0);
        if (facets.get("valid") instanceof List<?> valid
                && valid.stream().map(Definition::text).noneMatch(text(value)::equals)) {
            throw mustBe(valid.stream().map(Definition::text).collect(Collectors.joining(", ", "one of ", "")));
        }
        return value;
    }

    private Object typed(String text) throws Refusal {
        if (text.length() > LONGEST_TEXT || text.chars().anyMatch(Character::isISOControl)) {
            throw mustBe("at most " + LONGEST_TEXT + " characters, with no control characters");
        }
        return switch (type()) {
            case "integer" -> {
                try {
                    yield Long.valueOf(text);
                } catch (NumberFormatException e) {
                    throw mustBe("an integer");
                }
            }
            case "float" -> {
                if (!NUMBER.matcher(text).matches() || Double.isInfinite(Double.parseDouble(text))) {
                    throw mustBe("a number");
                }
                // The sum makes -0 the same as 0.
                yield Double.parseDouble(text) + 0.0;
            }
            case "boolean" -> {
                if (!text.equals("true") && !text.equals("false")) {
                    throw mustBe("true or false");
                }
                yield Boolean.valueOf(text);
            }
            default -> text;
        };
    }

    private void checkBound(Object value, String facet, String words, IntPredicate holds) throws Refusal {
        if (value instanceof Number number && facets.get(facet) instanceof Number bound) {
            int order = number instanceof Long whole && bound instanceof Long limit
                    ? Long.compare(whole, limit)
                    : Double.compare(number.doubleValue(), bound.doubleValue() + 0.0);
            if (!holds.test(order)) {
                throw mustBe(words + " " + text(bound));
            }
        }
    }

    private Refusal mustBe(String what) {
        return new Refusal(name + " must be " + what);
    }
}
