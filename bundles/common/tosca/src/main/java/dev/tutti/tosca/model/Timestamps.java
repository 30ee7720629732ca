package dev.tutti.tosca.model;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The timestamp type: RFC 3339 in TOSCA 2.0 (section 9.1.2.1), and YAML's looser form in the Simple Profile. */
public final class Timestamps {
    private static final Pattern LOOSE =
            Pattern.compile("(\\S+)(?: +|[Tt])(\\d\\d?)(:[0-9:.]+) *(?:Z|([-+])(\\d\\d?)(:\\d\\d)?)?");

    private Timestamps() {}

    /** Null if the text is no timestamp. */
    public static @Nullable Instant parse(String text, boolean loose) {
        Matcher parts = LOOSE.matcher(text);
        String strict = text;
        if (loose && text.length() < 64 && parts.matches()) {
            String zone = parts.group(4) == null
                    ? "Z"
                    : parts.group(4) + padded(parts.group(5)) + Objects.requireNonNullElse(parts.group(6), ":00");
            strict = parts.group(1) + "T" + padded(parts.group(2)) + parts.group(3) + zone;
        }
        try {
            // RFC 3339 has leap seconds, and java.time does not.
            return text.length() == 10
                    ? LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC)
                    : OffsetDateTime.parse(strict.replaceFirst("(?<=[Tt]..:..):60", ":59"))
                            .toInstant();
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    private static String padded(String digits) {
        return digits.length() == 1 ? "0" + digits : digits;
    }
}
