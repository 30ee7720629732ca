package dev.tutti.devfleet;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One process of a local fleet.
 *
 * @param name an agent's address, or {@code broker}
 * @param instance null for a broker that is not one of a pair
 * @param pid null when it is not running
 * @param url null for an agent
 */
public record Member(
        String name,
        @Nullable String instance,
        @Nullable Long pid,
        Path dir,
        @Nullable String url) {
    public static final String BROKER = "broker";
}
