package dev.tutti.protocol.document;

import java.util.List;

/**
 * What a running job has written of late, for those who have {@link JobCall called} for it.
 *
 * @param pieces one of each of {@link #STREAMS}
 * @param caughtUp whether that is all so far
 */
public record JobOutput(List<Piece> pieces, boolean caughtUp) {
    /** Follows the job's id in the topic's key. */
    public static final String KEY = "/output";

    public static final List<String> STREAMS = List.of("stdout", "stderr");

    /** The bytes that are kept of each stream. */
    public static final int CAP = 1 << 20;

    /** Bytes from a place in a stream on. */
    public record Piece(int from, String base64) {
        public Piece {
            if (from < 0 || from > CAP || base64.length() > CAP) {
                throw new IllegalArgumentException("no output has such a piece");
            }
        }
    }

    public JobOutput {
        pieces = List.copyOf(pieces);
        if (pieces.size() != STREAMS.size()) {
            throw new IllegalArgumentException("a stream is missing");
        }
    }
}
