package dev.tutti.docker.internal;

import dev.tutti.api.operation.OperationFailedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Inputs, or a map among them, read as text. No problem quotes a value, which may be secret. */
record Fields(Map<?, ?> values) {
    Optional<String> find(String name) throws OperationFailedException {
        Object value = values.get(name);
        return value == null ? Optional.empty() : Optional.of(text(value, "'" + name + "'"));
    }

    String get(String name) throws OperationFailedException {
        return find(name).orElseThrow(() -> new OperationFailedException("'" + name + "' has no value"));
    }

    Fields map(String name) {
        return new Fields(values.get(name) instanceof Map<?, ?> map ? map : Map.of());
    }

    List<?> items(String name) {
        return values.get(name) instanceof List<?> list ? list : List.of();
    }

    List<String> texts(String name) throws OperationFailedException {
        List<String> texts = new ArrayList<>();
        for (Object item : items(name)) {
            texts.add(text(item, "item " + (texts.size() + 1) + " of '" + name + "'"));
        }
        return texts;
    }

    /** An entry with no value is left out. */
    Map<String, String> entries() throws OperationFailedException {
        Map<String, String> entries = new TreeMap<>();
        for (Object key : values.keySet()) {
            find(key.toString()).ifPresent(value -> entries.put(key.toString(), value));
        }
        return entries;
    }

    /** A float is refused, since 1.10 would reach the container as 1.1. */
    static String text(@Nullable Object value, String what) throws OperationFailedException {
        if (value instanceof String || value instanceof Long || value instanceof Boolean) {
            return value.toString();
        }
        throw new OperationFailedException(what + " must be a string, an integer or a boolean; put it in quotes");
    }
}
