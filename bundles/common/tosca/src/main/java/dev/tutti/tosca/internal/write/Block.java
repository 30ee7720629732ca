package dev.tutti.tosca.internal.write;

import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A map of the file that is being written. */
final class Block {
    private final Map<String, Expression> entries = new LinkedHashMap<>();

    /** Sorted by name, so that the bytes do not depend on the kind of map. */
    static <T> Block sorted(Map<String, T> source, Function<T, Expression> writer) {
        return ordered(new TreeMap<>(source), writer);
    }

    static <T> Block ordered(Map<String, T> source, Function<T, Expression> writer) {
        Block block = new Block();
        source.forEach((name, each) -> block.put(name, writer.apply(each)));
        return block;
    }

    Block put(String key, Expression value) {
        entries.put(key, value);
        return this;
    }

    Block put(String key, @Nullable String text) {
        return text == null ? this : put(key, new Value.Text(text));
    }

    Block putAll(Block other) {
        entries.putAll(other.entries);
        return this;
    }

    /** Leaves out an empty section. */
    Block section(String key, Block content) {
        return content.isEmpty() ? this : put(key, content.map());
    }

    Block section(String key, List<? extends Expression> items) {
        return items.isEmpty() ? this : put(key, Expression.list(items));
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    Expression map() {
        return Expression.map(entries);
    }

    /** In the short notation, if it has only the key that this stands for. */
    Expression shortened(String key) {
        return (entries.size() == 1 && entries.get(key) instanceof Value.Text text) ? text : map();
    }
}
