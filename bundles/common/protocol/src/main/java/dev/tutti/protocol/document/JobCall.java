package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * Asks for the output of a running job, for the next {@link #LASTS} milliseconds. Sent to one instance, it also says
 * what has been missed, and has the report sent again.
 *
 * @param from where to go on in each of {@link JobOutput#STREAMS}; none for wherever the instance is
 * @param wanted chunks that the broker lacks
 */
public record JobCall(List<Integer> from, Want wanted) {
    /** Follows the job's id in the topic's key. */
    public static final String KEY = "/call";

    public static final long LASTS = 60_000;

    public JobCall {
        from = List.copyOf(from);
        requireNonNull(wanted);
        if ((!from.isEmpty() && from.size() != JobOutput.STREAMS.size())
                || from.stream().anyMatch(place -> place < 0 || place > JobOutput.CAP)) {
            throw new IllegalArgumentException("no output has such a place");
        }
    }

    public JobCall(List<Integer> from) {
        this(from, new Want(List.of()));
    }
}
