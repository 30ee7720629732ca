package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Names;
import java.util.List;

/**
 * The events that a writer has signed in one go: one link of its chain, which the topic names.
 *
 * @param number counted from 1
 * @param previous the digest of the JSON of the one before; nothing for the first, or if that was damaged
 * @param origin if it is the first of a branch, the chain that has the one before; and else nothing
 * @param oldest the first that the writer and the broker still keep, so that their cap is not taken for a gap
 */
public record Segment(long number, String previous, String origin, long oldest, List<Event> events) {
    public static final int MOST_EVENTS = 512;

    public Segment {
        if (oldest < 1 || number < oldest) {
            throw new IllegalArgumentException("not a segment's number");
        }
        requireNonNull(previous);
        if (!origin.isEmpty()) {
            Names.check("chain", origin);
        }
        events = List.copyOf(events);
    }
}
