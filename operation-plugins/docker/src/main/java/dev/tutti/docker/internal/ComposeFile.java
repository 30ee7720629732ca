package dev.tutti.docker.internal;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Compose file as {@code compose config} prints it: checked, with variables filled in, and in one layout. */
record ComposeFile(String text) {
    private static final Pattern SERVICES =
            Pattern.compile("^services:\n(.*?)(?=^\\S|\\z)", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern SERVICE =
            Pattern.compile("^  ['\"]?([\\w.-]+)['\"]?:\n(.*?)(?=^  \\S|\\z)", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern IMAGE = Pattern.compile("^    image: ['\"]?([^'\"\\s]+)", Pattern.MULTILINE);

    /** Those that are not built on the spot. */
    List<String> images() {
        return servicesWithout("build")
                .flatMap(service -> IMAGE.matcher(service.group(2)).results())
                .map(image -> image.group(1))
                .distinct()
                .toList();
    }

    boolean builds() {
        return servicesWithout("build").count() < services().count();
    }

    /** A second file, which caps the output of each service that says nothing about it; empty if there is none. */
    String withLogLimits(Map<String, String> limits) {
        String options = limits.entrySet().stream()
                .map(limit -> Json.quote(limit.getKey()) + ": " + Json.quote(limit.getValue()))
                .collect(joining(", "));
        String services = servicesWithout("logging")
                .map(service -> "  %s: {logging: {driver: json-file, options: {%s}}}\n"
                        .formatted(Json.quote(service.group(1)), options))
                .collect(joining());
        return services.isEmpty() ? "" : "services:\n" + services;
    }

    private Stream<MatchResult> services() {
        return SERVICES.matcher(text)
                .results()
                .flatMap(services -> SERVICE.matcher(services.group(1)).results());
    }

    private Stream<MatchResult> servicesWithout(String key) {
        return services()
                .filter(service -> service.group(2).lines().noneMatch(line -> line.startsWith("    " + key + ":")));
    }
}
