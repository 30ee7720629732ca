package dev.tutti.twins.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A JSON object, or a map among a node's inputs. A field that is missing reads as null, or as an empty object. */
record Fields(Map<String, @Nullable Object> map) {
    /** Mappers choose the names, so none is cached. */
    private static final JSON CODEC = JSON.builder(new JsonFactoryBuilder()
                    .streamReadConstraints(
                            StreamReadConstraints.builder().maxNestingDepth(16).build())
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .build())
            .enable(JSON.Feature.WRITE_NULL_PROPERTIES)
            .build();

    Fields() {
        this(new LinkedHashMap<>());
    }

    @SuppressWarnings("unchecked") // JSON and TOSCA have no other keys.
    static Fields of(@Nullable Object value) {
        return new Fields(value instanceof Map<?, ?> map ? (Map<String, @Nullable Object>) map : Map.of());
    }

    static Fields parse(byte[] json) throws Refusal {
        try (JsonParser parser = CODEC.getStreamingFactory().createParser(json)) {
            if (CODEC.anyFrom(parser) instanceof Map<?, ?> map && parser.nextToken() == null) {
                return of(map);
            }
        } catch (IOException | RuntimeException malformed) {
            // It would quote the payload.
        }
        throw new Refusal("the payload is not a JSON object");
    }

    Set<String> names() {
        return map.keySet();
    }

    @Nullable
    Object get(String name) {
        return map.get(name);
    }

    Fields at(String name) {
        return of(map.get(name));
    }

    String text(String name, String otherwise) {
        return map.get(name) instanceof String text ? text : otherwise;
    }

    long number(String name) {
        return map.get(name) instanceof Number number ? number.longValue() : 0;
    }

    /** Null leaves the field out. */
    Fields with(String name, @Nullable Object value) {
        if (value != null) {
            map.put(name, value instanceof Fields fields ? fields.map : value);
        }
        return this;
    }

    String json() {
        try {
            return CODEC.asString(map);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
