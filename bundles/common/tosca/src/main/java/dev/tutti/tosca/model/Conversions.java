package dev.tutti.tosca.model;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The functions that the reader puts around values whose type has an order of its own. A value does not know its type,
 * so this is how an agent comes to compare and add as the model means (TOSCA 2.0 sections 10.2.2.2 and 10.2.5).
 */
final class Conversions {
    private static final MathContext FLOAT_DIGITS = new MathContext(15);

    private Conversions() {}

    static Value apply(String function, Arguments in) {
        return switch (function) {
            case "as.number" -> {
                Units units = Units.of(in.get(1));
                yield each(in.get(0), text -> number(text, units));
            }
            case "as.version" -> each(in.get(0), Conversions::version);
            case "as.instant" -> each(in.get(0), Conversions::instant);
            case "as.bound" -> each(in.get(0), text -> new Value.Whole(Long.MAX_VALUE));
            case "as.byte_count" ->
                new Value.Whole(in.text(0).replaceAll("[\\s=]", "").length() * 3L / 4);
            case "as.scalar" -> scalar(in.get(0), in.text(1), in.bool(2));
            default -> throw new IllegalArgumentException(function);
        };
    }

    /** Converts text, also within a list or map. A bare number is already in the canonical unit. */
    private static Value each(Value value, Function<String, Value> conversion) {
        if (value instanceof Value.Items list) {
            return new Value.Items(
                    list.items().stream().map(item -> each(item, conversion)).toList());
        } else if (value instanceof Value.Entries map) {
            Map<String, Value> converted = new LinkedHashMap<>(map.entries());
            converted.replaceAll((key, entry) -> each(entry, conversion));
            return new Value.Entries(converted);
        }
        return value instanceof Value.Text text ? conversion.apply(text.value()) : value;
    }

    private static Value number(String text, Units units) {
        BigDecimal size = units.magnitude(text);
        String wanted = size != null
                ? ""
                : "a number and one of the units "
                        + String.join(", ", units.multipliers().keySet());
        return Units.number(parsed(size, text, wanted));
    }

    private static Value version(String text) {
        return new Value.Text(parsed(Versions.sortable(text), text, "a version"));
    }

    /** Text that sorts as the instant does, since nanoseconds do not fit in an integer. */
    private static Value instant(String text) {
        Instant time = parsed(Timestamps.parse(text, true), text, "a timestamp");
        long seconds = time.getEpochSecond() - Instant.MIN.getEpochSecond();
        return new Value.Text(String.format(Locale.ROOT, "%018d.%09d", seconds, time.getNano()));
    }

    /** Section 10.2.5.4 lets a result be truncated to fit its type. */
    private static Value scalar(Value number, String unit, boolean integer) {
        BigDecimal size = number instanceof Value.Whole
                ? Units.exact(number)
                : Units.exact(number).round(FLOAT_DIGITS);
        BigDecimal fitting = integer ? size.setScale(0, RoundingMode.DOWN) : size.stripTrailingZeros();
        return new Value.Text(fitting.toPlainString() + " " + unit);
    }

    private static <T> T parsed(@Nullable T result, String text, String wanted) {
        if (result == null) {
            throw new EvaluationException("needs " + wanted + ", but got " + new Value.Text(text).brief());
        }
        return result;
    }
}
