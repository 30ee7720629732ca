package dev.tutti.itest;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A piece of JSON. */
record Tree(Object value) {
    Tree get(String name) {
        return new Tree(((Map<?, ?>) value).get(name));
    }

    String text(String name) {
        return String.valueOf(get(name).value);
    }

    List<Tree> items() {
        return ((List<?>) value).stream().map(Tree::new).toList();
    }

    /** One field of each item, by another. */
    Map<String, String> column(String key, String field) {
        Map<String, String> column = new LinkedHashMap<>();
        items().forEach(item -> column.put(item.text(key), item.text(field)));
        return column;
    }

    Tree where(String field, String expected) {
        return items().stream()
                .filter(item -> item.text(field).equals(expected))
                .findFirst()
                .orElseThrow();
    }
}
