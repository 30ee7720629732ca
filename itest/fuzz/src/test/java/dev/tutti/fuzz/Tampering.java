package dev.tutti.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Changes one place in a document, also within the JSON that a text of it holds. */
final class Tampering {
    private static final JSON JSON_WITH_NULLS =
            JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).without(JSON.Feature.USE_DEFERRED_MAPS);

    private static final List<String> TEXTS = List.of(
            "",
            "#",
            "a#b",
            "../..",
            "a/+/#",
            "@",
            "operators",
            "operators@dev",
            "host@dev",
            "far",
            "nobody@nowhere",
            "null",
            "{",
            "[]",
            "{}",
            "1e999",
            "1",
            "99999999999999999999",
            "\u001b[2J",
            "\ud800",
            "lingering",
            "retire after",
            "turned back",
            "setback",
            "trouble",
            "wanted",
            "unit x",
            "absent x",
            "value x",
            "ffffffff",
            "0".repeat(64),
            "A".repeat(124),
            "x".repeat(70_000),
            "[".repeat(999) + "]".repeat(999));

    private static final List<Object> OTHERS = Arrays.asList(
            null,
            true,
            false,
            0,
            1,
            -1,
            2,
            4,
            Integer.MAX_VALUE,
            Integer.MAX_VALUE - 1,
            Long.MAX_VALUE,
            Long.MIN_VALUE,
            0.5,
            List.of(),
            Map.of());

    /** A value, and what replaces it. */
    private record Place(Object value, Consumer<Object> set) {}

    private Tampering() {}

    static byte[] of(byte[] json, Choices choices) throws IOException {
        Object document;
        try {
            document = JSON_WITH_NULLS.anyFrom(json);
        } catch (IOException noLongerJson) {
            return json;
        }
        List<Place> places = new ArrayList<>();
        collect(document, places);
        Place place = choices.among(places);
        place.set().accept(changed(place.value(), choices, places));
        return JSON_WITH_NULLS.asBytes(document);
    }

    private static Object changed(Object value, Choices choices, List<Place> places) throws IOException {
        if (value instanceof String text && text.startsWith("{\"format\"") && choices.below(8) < 7) {
            return new String(of(text.getBytes(UTF_8), choices), UTF_8);
        } else if (value instanceof Map<?, ?> map && choices.below(4) < 3) {
            Map<Object, Object> more = new LinkedHashMap<>(map);
            more.put(choices.among(TEXTS), any(choices, places));
            return more;
        } else if (value instanceof List<?> list && choices.below(4) < 3) {
            List<Object> more = new ArrayList<>(list);
            more.add(any(choices, places));
            return more;
        } else if (value instanceof Number number && choices.below(2) == 0) {
            return number.longValue() + choices.below(5) - 2;
        }
        return any(choices, places);
    }

    private static Object any(Choices choices, List<Place> places) throws IOException {
        return switch (choices.below(5)) {
            case 0 -> choices.among(OTHERS);
            case 1 -> choices.among(TEXTS);
            case 2 -> List.of(choices.among(TEXTS));
            case 3 -> new String(choices.bytes(), UTF_8);
            default ->
                JSON_WITH_NULLS
                        .listFrom(JSON_WITH_NULLS.asString(Arrays.asList(
                                new Object[] {choices.among(places).value()})))
                        .get(0);
        };
    }

    @SuppressWarnings("unchecked") // That is what the parser makes.
    private static void collect(Object value, List<Place> places) {
        if (value instanceof Map<?, ?>) {
            ((Map<String, Object>) value).entrySet().forEach(entry -> {
                places.add(new Place(entry.getValue(), entry::setValue));
                collect(entry.getValue(), places);
            });
        } else if (value instanceof List<?>) {
            List<Object> items = (List<Object>) value;
            IntStream.range(0, items.size())
                    .forEach(index -> places.add(new Place(items.get(index), item -> items.set(index, item))));
        }
    }
}
