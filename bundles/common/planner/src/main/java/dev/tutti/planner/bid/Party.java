package dev.tutti.planner.bid;

import static java.util.Objects.requireNonNull;

/**
 * An instance of the agent whose work is being placed.
 *
 * @param key the id of the key that it signs with, which tells it from a replacement of the same name
 */
public record Party(String name, String key) {
    public Party {
        requireNonNull(name);
        requireNonNull(key);
    }
}
