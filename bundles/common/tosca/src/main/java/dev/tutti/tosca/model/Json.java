package dev.tutti.tosca.model;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Values as JSON. Integers and floats stay apart, and maps keep their order. */
final class Json {
    /** A peer chooses the names in its values, so none is cached. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private static final JSON WRITER = JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES);

    private Json() {}

    static String write(Value value) {
        if (value instanceof Value.Text text && needsNoEscape(text.value())) {
            return '"' + text.value() + '"';
        }
        try {
            return WRITER.asString(value.plain());
        } catch (IOException e) {
            throw new EvaluationException("cannot be written as JSON: " + e.getMessage());
        }
    }

    /** Most values are such, and a generator costs many times what they do. */
    private static boolean needsNoEscape(String text) {
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < ' ' || next == '"' || next == '\\') {
                return false;
            }
        }
        return true;
    }

    static Value read(String json) {
        try (JsonParser parser = FACTORY.createParser(json)) {
            if (parser.nextToken() == null) {
                throw new EvaluationException("not JSON: it is empty");
            }
            Value value = read(parser);
            if (parser.nextToken() != null) {
                throw new EvaluationException("not JSON: more follows the first value");
            }
            return value;
        } catch (JsonProcessingException e) {
            throw new EvaluationException("not JSON: " + e.getOriginalMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Value read(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> new Value.Text(parser.getText());
            case VALUE_NUMBER_INT -> new Value.Whole(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> new Value.Decimal(parser.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> new Value.Bool(parser.getBooleanValue());
            case START_ARRAY -> {
                List<Value> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(read(parser));
                }
                yield new Value.Items(List.copyOf(items));
            }
            case START_OBJECT -> {
                Map<String, Value> entries = new LinkedHashMap<>();
                for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                    parser.nextToken();
                    entries.put(key, read(parser));
                }
                yield new Value.Entries(Collections.unmodifiableMap(entries));
            }
            default -> Value.NULL;
        };
    }
}
