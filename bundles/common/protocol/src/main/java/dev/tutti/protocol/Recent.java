package dev.tutti.protocol;

import dev.tutti.storage.Digests;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Remembers costly results for a bounded number of keys, which others choose. Safe to call from several threads. */
final class Recent<T> {
    /** 1,024 on a gateway. An operator has the memory to keep those of a whole fleet. */
    private static final long MOST =
            Math.max(1024, Math.min(1 << 17, Runtime.getRuntime().maxMemory() >> 17));

    private final Map<String, T> results = new ConcurrentHashMap<>();

    @Nullable
    T get(String key) {
        return results.get(Digests.of(key));
    }

    T put(String key, T result) {
        if (results.size() >= MOST) {
            results.clear();
        }
        results.put(Digests.of(key), result);
        return result;
    }
}
