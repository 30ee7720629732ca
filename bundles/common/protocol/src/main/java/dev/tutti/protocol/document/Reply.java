package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.TreeMap;

/**
 * The answer to a request.
 *
 * @param note why it is not done; if it is, where to go on for more parts, or nothing
 */
public record Reply(Result result, String note, Map<String, String> parts) {
    /** How a request ended. */
    public enum Result {
        DONE,
        REFUSED,
        /** Not run yet, because the instance cannot tell whether it has expired. It may be sent again. */
        HELD,
        /** A crash cut it short. */
        UNKNOWN
    }

    public Reply {
        requireNonNull(result);
        requireNonNull(note);
        parts = new TreeMap<>(parts);
    }

    public Reply(Result result, String note) {
        this(result, note, Map.of());
    }
}
