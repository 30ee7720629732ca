package dev.tutti.client.twin;

import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Value;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a device model says of one value.
 *
 * @param facets type, access, unit, bounds and valid values, as the gateway is told them
 */
public record DeviceValue(String name, Map<String, Value> facets) {
    /** KubeEdge's limit. */
    private static final int LONGEST_TEXT = 512;

    private record Bound(String facet, String words, IntPredicate admits) {}

    private static final List<Bound> LOWER =
            List.of(new Bound("min", "at least", order -> order >= 0), new Bound("above", "above", order -> order > 0));
    private static final List<Bound> UPPER =
            List.of(new Bound("max", "at most", order -> order <= 0), new Bound("below", "below", order -> order < 0));

    static Map<String, DeviceValue> allIn(Value described) {
        Map<String, DeviceValue> values = new TreeMap<>();
        entriesOf(described).forEach((name, facets) -> values.put(name, new DeviceValue(name, entriesOf(facets))));
        return values;
    }

    /** None, if it is no map. */
    static Map<String, Value> entriesOf(@Nullable Object value) {
        return value instanceof Value.Entries map ? map.entries() : Map.of();
    }

    public String type() {
        return facets.get("type") instanceof Value.Text type ? type.value() : "string";
    }

    public String unit() {
        return facets.get("unit") instanceof Value.Text unit ? unit.value() : "";
    }

    public boolean isWritable() {
        return new Value.Bool(true).equals(facets.get("writable"));
    }

    private Kind kind() {
        return Kind.valueOf(type().toUpperCase(Locale.ROOT));
    }

    /** What a person has typed, which may end in the unit. Text that is not of the type stays text, and so does not fit. */
    public Value read(String typed) {
        boolean hasUnit = kind() != Kind.STRING && !unit().isEmpty() && typed.endsWith(unit());
        try {
            return kind().parse(hasUnit ? typed.substring(0, typed.length() - unit().length()) : typed);
        } catch (EvaluationException notOfTheType) {
            return new Value.Text(typed);
        }
    }

    /** As the end of a sentence about it, such as "must be at most 30.0". Empty if the value fits. */
    public Optional<String> objectionTo(Value value) {
        Kind given = Kind.of(value);
        boolean fits = (given == kind() || (given == Kind.INTEGER && kind() == Kind.FLOAT))
                && !(value instanceof Value.Decimal decimal && !Double.isFinite(decimal.value()));
        if (!fits) {
            return Optional.of("must be " + typeInWords() + ", but is " + value.brief());
        } else if (value instanceof Value.Text text
                && (text.value().length() > LONGEST_TEXT || text.value().chars().anyMatch(Character::isISOControl))) {
            return Optional.of("can have up to " + LONGEST_TEXT + " characters, and no control characters");
        }
        boolean valid = !(facets.get("valid") instanceof Value.Items list)
                || list.items().stream().anyMatch(each -> isSame(each, value));
        return valid && bounds().allMatch(bound -> bound.admits().test(compare(value, limitOf(bound))))
                ? Optional.empty()
                : Optional.of("must be " + range() + ", but is " + value.brief());
    }

    private String typeInWords() {
        return switch (kind()) {
            case INTEGER -> "a whole number";
            case FLOAT -> "a number, such as 21.5";
            case BOOLEAN -> "true or false";
            default -> "text";
        };
    }

    /** In words; nothing if any value of its type will do. */
    public String range() {
        Stream<String> valid = facets.get("valid") instanceof Value.Items list
                ? Stream.of(list.items().stream().map(Value::brief).collect(Collectors.joining(", ", "one of ", "")))
                : Stream.empty();
        return Stream.concat(
                        valid,
                        bounds().map(bound ->
                                bound.words() + " " + limitOf(bound).text()))
                .collect(Collectors.joining(" and "));
    }

    /** Whether its constraints contradict each other. */
    public boolean admitsNothing() {
        if (facets.get("valid") instanceof Value.Items list) {
            return list.items().stream().allMatch(each -> objectionTo(each).isPresent());
        }
        return given(LOWER)
                .anyMatch(lower -> given(UPPER)
                        .anyMatch(upper -> !lower.admits().test(compare(limitOf(upper), limitOf(lower)))
                                || !upper.admits().test(compare(limitOf(lower), limitOf(upper)))));
    }

    private Stream<Bound> bounds() {
        return Stream.concat(given(LOWER), given(UPPER));
    }

    private Stream<Bound> given(List<Bound> bounds) {
        return bounds.stream().filter(bound -> limitOf(bound).plain() instanceof Number);
    }

    private Value limitOf(Bound bound) {
        return facets.getOrDefault(bound.facet(), Value.NULL);
    }

    /** 21 is the same as 21.0. */
    public static boolean isSame(Value one, Value other) {
        return (one.plain() instanceof Number && other.plain() instanceof Number)
                ? compare(one, other) == 0
                : one.equals(other);
    }

    private static int compare(Value one, Value other) {
        if (one instanceof Value.Whole first && other instanceof Value.Whole second) {
            return Long.compare(first.value(), second.value());
        }
        // Adding zero does away with -0.0.
        return one.plain() instanceof Number first && other.plain() instanceof Number second
                ? Double.compare(first.doubleValue() + 0.0, second.doubleValue() + 0.0)
                : 0;
    }
}
