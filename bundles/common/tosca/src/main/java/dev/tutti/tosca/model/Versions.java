package dev.tutti.tosca.model;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The version type (TOSCA 2.0 section 9.1.2.3). */
public final class Versions {
    private static final Pattern VERSION =
            Pattern.compile("(\\d{1,18})\\.(\\d{1,18})(?:\\.(\\d{1,18})(?:\\.(\\w+)(?:-(\\d{1,18}))?)?)?");

    private Versions() {}

    /** Text that sorts as the version does, with a release after its qualified builds; null if it is no version. */
    public static @Nullable String sortable(String version) {
        Matcher parts = VERSION.matcher(version);
        if (!parts.matches()) {
            return null;
        }
        String qualifier = parts.group(4) == null ? "~" : parts.group(4) + "-" + padded(parts.group(5));
        return padded(parts.group(1)) + padded(parts.group(2)) + padded(parts.group(3)) + qualifier;
    }

    private static String padded(@Nullable String digits) {
        return digits == null ? "0".repeat(18) : "0".repeat(18 - digits.length()) + digits;
    }
}
