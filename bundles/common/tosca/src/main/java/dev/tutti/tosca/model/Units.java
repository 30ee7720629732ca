package dev.tutti.tosca.model;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The units of a scalar type (TOSCA 2.0 section 9.1.2.2; Simple Profile 1.3 section 3.3.6). */
public record Units(Map<String, BigDecimal> multipliers) {
    private static final Pattern SCALAR = Pattern.compile(
            "\\s*+(0x\\p{XDigit}{1,15}+|0o[0-7]{1,20}+|[-+]?[0-9.]{1,64}+(?:[eE][-+]?[0-9]{1,3}+)?)\\s*+(\\S++)\\s*+");
    private static final Map<String, Units> NORMATIVE = new ConcurrentHashMap<>();
    private static final List<String> PREFIXES = List.of("K", "M", "G", "T");

    /**
     * The units that a value stands for: the name of a Simple Profile type, or a map of multipliers.
     *
     * @throws EvaluationException if it is neither
     */
    public static Units of(Value described) {
        if (!(described instanceof Value.Entries map)) {
            return NORMATIVE.computeIfAbsent(described.text(), Units::normative);
        }
        Map<String, BigDecimal> units = new LinkedHashMap<>();
        map.entries().forEach((unit, multiplier) -> units.put(unit, exact(multiplier)));
        return new Units(units);
    }

    /** The number before the unit, as it is written; null unless the text is a number and one of these units. */
    public @Nullable String numberIn(String text) {
        return magnitude(text) == null ? null : SCALAR.matcher(text).replaceFirst("$1");
    }

    /** The size in the canonical unit, in decimal arithmetic so that 0.1 GHz is exactly 100 MHz; null as above. */
    public @Nullable BigDecimal magnitude(String text) {
        Matcher parts = SCALAR.matcher(text);
        BigDecimal unit = parts.matches() ? multipliers.get(parts.group(2)) : null;
        if (unit == null) {
            return null;
        }
        String number = parts.group(1);
        int radix = number.startsWith("0x") ? 16 : number.startsWith("0o") ? 8 : 10;
        try {
            return unit.multiply(
                    radix == 10
                            ? new BigDecimal(number)
                            : BigDecimal.valueOf(Long.parseLong(number.substring(2), radix)));
        } catch (NumberFormatException e) {
            return null;
        }
    }

    /** Those whose multiplier is 1. */
    public List<String> ones() {
        return multipliers.keySet().stream()
                .filter(unit -> BigDecimal.ONE.compareTo(multipliers.get(unit)) == 0)
                .toList();
    }

    /** Throws {@link EvaluationException} unless the value is a finite number. */
    public static BigDecimal exact(Value number) {
        if (number instanceof Value.Whole whole) {
            return BigDecimal.valueOf(whole.value());
        } else if (number instanceof Value.Decimal decimal && Double.isFinite(decimal.value())) {
            return BigDecimal.valueOf(decimal.value());
        }
        throw new EvaluationException("needs a finite number, but got " + number.brief());
    }

    /** An integer where that loses nothing, and else a float. */
    public static Value number(BigDecimal exact) {
        try {
            return new Value.Whole(exact.longValueExact());
        } catch (ArithmeticException e) {
            return new Value.Decimal(exact.doubleValue());
        }
    }

    private static Units normative(String type) {
        // Section 3.3.6.7: only in a bit rate does case matter, since it tells bits from bytes.
        Map<String, BigDecimal> units = type.equals("scalar-unit.bitrate")
                ? new LinkedHashMap<>()
                : new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        switch (type) {
            case "scalar-unit.size" -> addPrefixed(units, "B", 1, true);
            case "scalar-unit.frequency" -> addPrefixed(units, "Hz", 1, false);
            case "scalar-unit.bitrate" -> {
                addPrefixed(units, "bps", 1, true);
                addPrefixed(units, "Bps", 8, true);
            }
            case "scalar-unit.time" ->
                Map.of("d", "86400", "h", "3600", "m", "60", "s", "1", "ms", "1e-3", "us", "1e-6", "ns", "1e-9")
                        .forEach((unit, seconds) -> units.put(unit, new BigDecimal(seconds)));
            default -> throw new EvaluationException("knows no units of " + type);
        }
        return new Units(Collections.unmodifiableMap(units));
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
