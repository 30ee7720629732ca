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
    /** Even if every character had to be escaped, this would fit a message. */
    private static final int LONGEST = 600_000;

    /** How a request ended. */
    public enum Result {
        DONE,
        REFUSED,
        /** It ran, and went wrong. */
        FAILED,
        /** Not run yet, because the instance cannot tell whether it has expired. It may be sent again. */
        HELD,
        /** Asked again, while it is still at work. */
        RUNNING,
        /** A crash cut it short, or its answer has been lost. */
        UNKNOWN
    }

    public Reply {
        requireNonNull(result);
        requireNonNull(note);
        parts = new TreeMap<>(Map.copyOf(parts));
    }

    public Reply(Result result, String note) {
        this(result, note, Map.of());
    }

    /** An answer of any length, or word that it is too long to send. */
    public static Reply done(Map<String, String> parts) {
        long length = parts.entrySet().stream()
                .mapToLong(
                        part -> (long) part.getKey().length() + part.getValue().length())
                .sum();
        return length <= LONGEST
                ? new Reply(Result.DONE, "", parts)
                : new Reply(Result.FAILED, "it ran, but its answer is longer than " + LONGEST + " characters");
    }
}
