package dev.tutti.protocol;

import org.jspecify.annotations.Nullable;

/**
 * Orders what one instance has written.
 *
 * @param incarnation new each time that the instance starts with empty state, and its count with it
 */
public record Stamp(String incarnation, long sequence) {
    /** For documents that carry their own order, or need none. */
    public static final Stamp NONE = new Stamp("", 0);

    public boolean isOlderThan(@Nullable Stamp other) {
        return other != null && incarnation.equals(other.incarnation) && sequence < other.sequence;
    }
}
