package dev.tutti.identity;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What sets one gateway apart from the others of its image.
 *
 * @param name the instance that it applies to be; nothing for the next number
 * @param proxy as {@code https_proxy} has it, where nothing means none; null to leave that variable in force
 * @param noProxy the same for {@code no_proxy}
 */
public record Site(
        String name,
        Map<String, String> labels,
        @Nullable String proxy,
        @Nullable String noProxy) {
    public static final Site NONE = new Site("", Map.of(), null, null);

    public Site {
        labels = Map.copyOf(labels);
    }

    /** The proxy may hold a password. */
    @Override
    public String toString() {
        return name + " " + labels;
    }
}
