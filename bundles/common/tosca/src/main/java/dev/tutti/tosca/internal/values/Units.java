package dev.tutti.tosca.internal.values;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.types.Primitive;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Scalars;
import dev.tutti.tosca.model.Value;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The units of a scalar type (TOSCA 2.0 section 9.1.2.2; Simple Profile 1.3 section 3.3.6). */
record Units(Map<String, BigDecimal> multipliers) {
    private static final Pattern SCALAR =
            Pattern.compile("\\s*+(0x\\p{XDigit}++|0o[0-7]++|[-+]?[0-9.]++(?:[eE][-+]?[0-9]++)?)\\s*+(\\S++)\\s*+");
    private static final List<String> PREFIXES = List.of("K", "M", "G", "T");

    /** A scalar's number as it is written, and its size in the canonical unit. */
    record Measure(Value number, double size) {}

    static Units of(TypeDefinition type) {
        Primitive primitive = requireNonNull(type.primitive());
        Map<String, BigDecimal> units =
                primitive == Primitive.SIZE || primitive == Primitive.TIME || primitive == Primitive.FREQUENCY
                        ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER)
                        : new LinkedHashMap<>();
        switch (primitive) {
            case SIZE -> addPrefixed(units, "B", 1, true);
            case FREQUENCY -> addPrefixed(units, "Hz", 1, false);
            case BITRATE -> {
                addPrefixed(units, "bps", 1, true);
                addPrefixed(units, "Bps", 8, true);
            }
            case TIME ->
                Map.of("d", "86400", "h", "3600", "m", "60", "s", "1", "ms", "1e-3", "us", "1e-6", "ns", "1e-9")
                        .forEach((unit, seconds) -> units.put(unit, new BigDecimal(seconds)));
            default -> {
                Map<String, BigDecimal> prefixes = declared(type, "prefixes");
                declared(type, "units")
                        .forEach((unit, size) -> (prefixes.isEmpty() ? Map.of("", BigDecimal.ONE) : prefixes)
                                .forEach((prefix, factor) -> units.put(prefix + unit, size.multiply(factor))));
            }
        }
        return new Units(units);
    }

    /** The units or prefixes of a type and its parents. */
    static Map<String, BigDecimal> declared(@Nullable TypeDefinition type, String key) {
        if (type == null) {
            return new LinkedHashMap<>();
        }
        Map<String, BigDecimal> all = declared(type.parent(), key);
        for (Element entry : type.body().get(key).entries()) {
            BigDecimal multiplier = exact(entry.scalar());
            if (multiplier == null) {
                entry.problem("the multiplier of " + entry.name() + " must be a number");
            }
            all.put(entry.name(), multiplier == null ? BigDecimal.ONE : multiplier);
        }
        return all;
    }

    /** Null unless the text is a number and one of these units. */
    @Nullable
    Measure measure(String text) {
        Matcher parts = SCALAR.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        Value number = Scalars.resolveOrKeep(parts.group(1));
        BigDecimal amount = exact(number);
        BigDecimal unit = multipliers.get(parts.group(2));
        return (amount == null || unit == null)
                ? null
                : new Measure(number, amount.multiply(unit).doubleValue());
    }

    /** Decimal arithmetic, so that 0.1 GHz is exactly 100 MHz. */
    private static @Nullable BigDecimal exact(Value number) {
        if (number instanceof Value.Whole whole) {
            return BigDecimal.valueOf(whole.value());
        }
        return (number instanceof Value.Decimal decimal && Double.isFinite(decimal.value()))
                ? BigDecimal.valueOf(decimal.value())
                : null;
    }

    private static void addPrefixed(Map<String, BigDecimal> units, String unit, int size, boolean binary) {
        BigDecimal base = BigDecimal.valueOf(size);
        units.put(unit, base);
        for (int i = 0; i < PREFIXES.size(); i++) {
            units.put(PREFIXES.get(i) + unit, base.scaleByPowerOfTen(3 * (i + 1)));
            if (binary) {
                units.put(
                        PREFIXES.get(i) + "i" + unit,
                        base.multiply(BigDecimal.valueOf(1024).pow(i + 1)));
            }
        }
    }
}
