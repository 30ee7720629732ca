package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import dev.tutti.protocol.content.Parcel;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a job stands on one instance.
 *
 * @param withheld whether its output is not for this reader
 * @param output the {@link JobOutput#STREAMS}, once it has ended and the broker has them
 * @param files those that were asked for, likewise
 * @param enclosed the only chunk of a short output, in base64, which saves fetching it; or nothing
 */
public record JobReport(Standing standing, boolean withheld, Parcel output, Parcel files, String enclosed) {
    /** Between the job's id and the incarnation in the topic's key, so that a new life wipes out no report of an earlier. */
    public static final String KEY = "/report/";

    /** The stages of a job, and its ends. */
    public enum State {
        /** The instance has not been heard from. */
        PENDING,
        HELD,
        AWAITING_APPROVAL,
        QUEUED,
        FETCHING,
        RUNNING,
        SENDING,
        SUCCEEDED,
        FAILED,
        TIMED_OUT,
        CANCELLED,
        REJECTED,
        EXPIRED,
        /** It was started, and nothing tells how it has ended. */
        UNKNOWN,
        /** The selector does not match. */
        SKIPPED,
        /** It is older than this life of the instance. */
        MISSED;

        public boolean isFinal() {
            return compareTo(SUCCEEDED) >= 0;
        }

        public boolean isUnderWay() {
            return this == RUNNING || this == SENDING;
        }

        /** Whether the instance counts for the job's success. */
        public boolean takesPart() {
            return this != SKIPPED && this != MISSED;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** A state, with why it is so or nothing. */
    public record Standing(State state, @Nullable Integer exitCode, String note) {
        private static final int LONGEST_NOTE = 600;

        public Standing {
            requireNonNull(state);
            note = note.substring(0, Math.min(note.length(), LONGEST_NOTE)).replaceAll("\\p{C}", "?");
        }

        public Standing(State state, String note) {
            this(state, null, note);
        }

        public Standing noting(String more) {
            return new Standing(state, exitCode, note.isEmpty() ? more : note + "; " + more);
        }
    }

    public JobReport {
        Stream.of(standing, files, enclosed).forEach(Objects::requireNonNull);
        if (output.items().stream().anyMatch(stream -> stream.size() > JobOutput.CAP)) {
            throw new IllegalArgumentException("the output is over its cap");
        }
    }

    public static JobReport of(Standing standing) {
        return new JobReport(standing, false, Parcel.EMPTY, Parcel.EMPTY, "");
    }
}
