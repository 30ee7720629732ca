package dev.tutti.launcher.host;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Why a bundle cannot be installed or started, in plain words. */
public final class Reasons {
    private static final Pattern REQUIREMENT =
            Pattern.compile("missing requirement \\[[^]]*\\[[^]]*][^]]*] ([\\w.-]+); ?(\\(\\S*\\))?");
    private static final Pattern LOWEST = Pattern.compile("(?<!!)\\([\\w-]*version>?=([^)]+)\\)");
    private static final Pattern LIMIT = Pattern.compile("!\\([\\w-]*version>=([^)]+)\\)");

    private Reasons() {}

    public static String of(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        String message = cause instanceof LinkageError
                ? cause.toString()
                : Objects.toString(cause.getMessage(), cause.toString());
        if (cause instanceof ClassNotFoundException) {
            return "the class " + message.split(" ", 2)[0]
                    + " is neither in the bundle nor in a package that it imports";
        }
        // Felix lists the chain of requirements, down to the one that nothing meets.
        return REQUIREMENT
                .matcher(message)
                .results()
                .reduce((earlier, later) -> later)
                .map(missing -> unmet(missing.group(1), Objects.requireNonNullElse(missing.group(2), "")))
                .orElse(message);
    }

    private static String unmet(String namespace, String filter) {
        String name = first(Pattern.compile("\\((?:" + Pattern.quote(namespace) + "|objectClass)=([^)]+)\\)"), filter)
                .orElse(filter);
        Optional<String> lowest = first(LOWEST, filter);
        if (namespace.equals("osgi.ee") && name.equals("JavaSE") && lowest.isPresent()) {
            return "it needs Java " + lowest.get() + ", and this gateway has Java "
                    + Runtime.version().feature();
        }
        return "nothing provides the " + namespace.replaceFirst("^osgi\\.(wiring\\.)?", "") + " " + name
                + lowest.map(version -> " in version " + version + " or later").orElse("")
                + first(LIMIT, filter).map(version -> ", below " + version).orElse("");
    }

    private static Optional<String> first(Pattern pattern, String text) {
        return pattern.matcher(text).results().findFirst().map(match -> match.group(1));
    }
}
