package dev.tutti.cli;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads a length of time such as {@code 90s}, {@code 2h} or {@code 5y}. */
final class Span implements CommandLine.ITypeConverter<Duration> {
    private static final Map<String, Long> SECONDS =
            Map.of("s", 1L, "m", 60L, "h", 3_600L, "d", 86_400L, "y", 365 * 86_400L);
    private static final Duration LONGEST = Duration.ofDays(30 * 365);

    @Override
    public Duration convert(String text) {
        Matcher span = Pattern.compile("(\\d{1,9})([smhdy])").matcher(text);
        if (!span.matches()) {
            throw new CommandLine.TypeConversionException(
                    "'" + text + "' is not a time such as 90s, 30m, 2h, 7d or 5y");
        }
        Duration length =
                Duration.ofSeconds(Long.parseLong(span.group(1)) * requireNonNull(SECONDS.get(span.group(2))));
        if (length.compareTo(LONGEST) > 0) {
            throw new CommandLine.TypeConversionException("'" + text + "' is more than 30 years");
        }
        return length;
    }
}
