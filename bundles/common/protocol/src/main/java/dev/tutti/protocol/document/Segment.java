package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * The events that a writer has signed in one go: one link of its chain, which the topic names.
 *
 * @param number counted from 1
 * @param previous the digest of the JSON of the one before; nothing for the first
 * @param oldest the first that the writer and the broker still keep, so that their cap is not taken for a gap
 */
public record Segment(long number, String previous, long oldest, List<Event> events) {
    public static final int MOST_EVENTS = 512;

    public Segment {
        if (oldest < 1 || number < oldest) {
            throw new IllegalArgumentException("not a segment's number");
        }
        requireNonNull(previous);
        events = List.copyOf(events);
    }
}
