package dev.tutti.console.doctor;

import dev.tutti.identity.Site;
import dev.tutti.settings.Sources;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;

/** The variables that the agent runs with. Those of the system's service are not in the shell that runs the doctor. */
record Service(Path home, Map<String, String> variables) {
    private static final String SEEDS = "/etc/tutti:/boot/firmware/tutti:/boot/tutti";
    private static final Path DEFAULTS = Path.of("/etc/default/tutti-agent");

    static Service of(Path home) throws IOException {
        Map<String, String> variables = new HashMap<>(System.getenv());
        if (home.equals(Doctor.SERVICE_FOLDER)) {
            variables.putIfAbsent(Sources.VARIABLE, SEEDS);
            var given = new Properties();
            if (Files.isReadable(DEFAULTS)) {
                try (Reader lines = Files.newBufferedReader(DEFAULTS)) {
                    given.load(lines);
                }
            }
            given.forEach((name, value) ->
                    variables.put(name.toString(), value.toString().strip().replaceAll("^([\"'])(.*)\\1$", "$2")));
        }
        return new Service(home, variables);
    }

    Sources sources() {
        return Sources.of(home, variables);
    }

    Site under(Site settings) {
        return new Site(
                settings.name(),
                settings.labels(),
                settings.proxy() != null || isInherited("https_proxy")
                        ? settings.proxy()
                        : valueIn(variables, "https_proxy"),
                Objects.requireNonNullElse(settings.noProxy(), valueIn(variables, "no_proxy")));
    }

    /** Such a one is left to the socket, whose messages then name it. */
    private boolean isInherited(String name) {
        return valueIn(variables, name).equals(valueIn(System.getenv(), name));
    }

    private static String valueIn(Map<String, String> environment, String name) {
        String value = environment.getOrDefault(name, "");
        return value.isBlank() ? environment.getOrDefault(name.toUpperCase(Locale.ROOT), "") : value;
    }
}
