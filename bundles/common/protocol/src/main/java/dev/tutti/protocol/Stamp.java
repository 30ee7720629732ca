package dev.tutti.protocol;

import org.jspecify.annotations.Nullable;

/**
 * Orders what one instance has written.
 *
 * @param incarnation new each time that the instance starts with empty state, and its count with it
 */
public record Stamp(String incarnation, long sequence) {
    private static final int LONGEST_NAME = 64;

    /** For documents that carry their own order, or need none. */
    public static final Stamp NONE = new Stamp("", 0);

    public Stamp {
        if (incarnation.length() > LONGEST_NAME) {
            throw new IllegalArgumentException("not an incarnation");
        }
    }

    public boolean isOlderThan(@Nullable Stamp other) {
        return other != null && incarnation.equals(other.incarnation) && sequence < other.sequence;
    }
}
