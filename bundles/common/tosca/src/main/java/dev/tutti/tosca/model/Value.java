package dev.tutti.tosca.model;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plain data. */
public sealed interface Value extends Expression {
    @SuppressWarnings("ClassInitializationDeadlock") // Null is instantiated here and nowhere else.
    Value NULL = new Null();

    /** No value. */
    record Null() implements Value {}

    /** A string. */
    record Text(String value) implements Value {}

    /** An integer. */
    record Whole(long value) implements Value {}

    /** A float. */
    record Decimal(double value) implements Value {}

    /** A boolean. */
    record Bool(boolean value) implements Value {}

    /** A list. */
    record Items(List<Value> items) implements Value {}

    /** A map, or a value of a data type with properties. */
    record Entries(Map<String, Value> entries) implements Value {}

    /**
     * Reads one JSON value.
     *
     * @throws EvaluationException if the text is anything else
     */
    static Value fromJson(String json) {
        return Json.read(json);
    }

    default String json() {
        return Json.write(this);
    }

    /** A string as it is, and anything else as JSON. */
    default String text() {
        // A script expects 0.0001, and not 1.0E-4.
        if (this instanceof Decimal decimal && Math.abs(Math.log10(Math.abs(decimal.value()))) < 21) {
            BigDecimal exact = BigDecimal.valueOf(decimal.value()).stripTrailingZeros();
            return exact.setScale(Math.max(1, exact.scale())).toPlainString();
        }
        return this instanceof Text text ? text.value() : this instanceof Null ? "null" : json();
    }

    /** As a string, number, boolean, list or map. */
    default @Nullable Object plain() {
        if (this instanceof Text text) {
            return text.value();
        } else if (this instanceof Whole whole) {
            return whole.value();
        } else if (this instanceof Decimal decimal) {
            return decimal.value();
        } else if (this instanceof Bool bool) {
            return bool.value();
        } else if (this instanceof Items list) {
            return list.items().stream().map(Value::plain).toList();
        } else if (this instanceof Entries map) {
            Map<String, @Nullable Object> plain = new LinkedHashMap<>();
            map.entries().forEach((key, value) -> plain.put(key, value.plain()));
            return plain;
        }
        return null;
    }

    /** As JSON, cut short enough for a message. */
    default String brief() {
        String json = json();
        return json.length() <= 60 ? json : json.substring(0, 57) + "...";
    }
}
