package dev.tutti.governance.audit;

import dev.tutti.identity.DeploymentId;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Which entries are wanted. The whole trail is verified all the same.
 *
 * @param deployment null for all entries, also those that belong to none
 * @param since in milliseconds since the epoch
 * @param limit so many of the newest
 */
public record Query(@Nullable DeploymentId deployment, long since, int limit) {
    public static final long EVER = Long.MIN_VALUE;

    /** Reads a day, which begins at midnight UTC, or a time with its zone. */
    public static long timeOf(String text) {
        try {
            return (text.contains("T")
                            ? OffsetDateTime.parse(text)
                            : LocalDate.parse(text).atStartOfDay().atOffset(ZoneOffset.UTC))
                    .toInstant()
                    .toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a time such as 2027-01-31 or 2027-01-31T14:00:00Z", e);
        }
    }

    boolean wants(Entry entry) {
        return Math.max(entry.event().time(), entry.ended()) >= since
                && (deployment == null
                        || deployment.toString().equals(entry.event().deployment()));
    }
}
