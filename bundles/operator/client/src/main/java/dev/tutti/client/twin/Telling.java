package dev.tutti.client.twin;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a gateway has said of one device. It may be another organisation's, so whatever is not as expected counts as
 * not said.
 *
 * @param trouble why the gateway cannot reach the mapper, or has refused its last message; or nothing
 */
record Telling(
        String node, String id, String state, @Nullable Instant lastOnline, String trouble, List<TwinValue> values) {
    private static final Set<String> STATES = Set.of("online", "offline", "ok", "unhealthy");
    private static final Set<String> ORIGINS = Set.of(TwinValue.MODEL, TwinValue.GATEWAY, TwinValue.OVERRIDE);
    private static final long LAST_MILLI = Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();
    static final String UNKNOWN = "unknown";

    static Telling read(String json) {
        Map<String, Value> twin = entriesIn(json);
        String state = text(twin.get("state"));
        return new Telling(
                text(twin.get("node")),
                text(twin.get("id")),
                STATES.contains(state) ? state : UNKNOWN,
                time(twin.get("last_online")),
                text(twin.get("trouble")),
                DeviceValue.allIn(twin.getOrDefault("values", Value.NULL)).values().stream()
                        .map(Telling::sidesOf)
                        .toList());
    }

    private static TwinValue sidesOf(DeviceValue told) {
        Map<String, Value> facets = told.facets();
        String by = text(facets.get("by"));
        return new TwinValue(
                told,
                scalar(facets.get("wanted")),
                ORIGINS.contains(by) ? by : "",
                false,
                scalar(facets.get("reported")),
                time(facets.get("at")));
    }

    /** By value, each point as milliseconds since the epoch and a number. */
    static Map<String, List<List<Number>>> pointsIn(String json) {
        Map<String, List<List<Number>>> series = new TreeMap<>();
        entriesIn(json).forEach((name, points) -> {
            for (Value point : points instanceof Value.Items list ? list.items() : List.<Value>of()) {
                if (point instanceof Value.Items pair
                        && pair.items().size() == 2
                        && time(pair.items().get(0)) != null
                        && scalar(pair.items().get(1)).plain() instanceof Number number) {
                    series.computeIfAbsent(name, any -> new ArrayList<>())
                            .add(List.of(((Value.Whole) pair.items().get(0)).value(), number));
                }
            }
        });
        return series;
    }

    /** None, unless it is a JSON map. */
    private static Map<String, Value> entriesIn(String json) {
        return DeviceValue.entriesOf(valueIn(json));
    }

    /** Unset, unless it is JSON. */
    static Value valueIn(String json) {
        try {
            return Value.fromJson(json);
        } catch (EvaluationException unreadable) {
            return Value.NULL;
        }
    }

    private static Value scalar(@Nullable Value value) {
        return value instanceof Value.Text
                        || value instanceof Value.Whole
                        || value instanceof Value.Bool
                        || (value instanceof Value.Decimal decimal && Double.isFinite(decimal.value()))
                ? requireNonNull(value)
                : Value.NULL;
    }

    private static String text(@Nullable Value value) {
        return value instanceof Value.Text text ? text.value() : "";
    }

    private static @Nullable Instant time(@Nullable Value value) {
        return value instanceof Value.Whole millis && millis.value() >= 0 && millis.value() < LAST_MILLI
                ? Instant.ofEpochMilli(millis.value())
                : null;
    }
}
