package dev.tutti.docker.internal;

import static java.util.stream.Collectors.joining;

import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What the model asks of one container. {@code properties} are those of {@code tutti.nodes.Container}. */
record Settings(Fields properties, Map<String, String> environment) {
    private static final String CREDENTIAL = "repository.credential";
    private static final Set<String> NOT_VARIABLES =
            Set.of(CREDENTIAL, Images.ARCHIVES, "TUTTI_DATA", "TUTTI_OPERATION");
    private static final Set<String> PROPERTIES = Set.of(
            "image",
            "credential",
            "command",
            "environment",
            "user",
            "ports",
            "volumes",
            "devices",
            "networks",
            "limits",
            "restart",
            "health",
            "stop_timeout");

    static Settings ofContainer(OperationContext operation) throws OperationFailedException {
        var properties = new Fields(operation.inputs());
        Map<String, String> environment = variablesOf(operation);
        environment.keySet().removeAll(PROPERTIES);
        environment.putAll(properties.map("environment").entries());
        return new Settings(properties, environment);
    }

    static Settings ofImage(OperationContext operation) {
        Object credential = operation.inputs().getOrDefault(CREDENTIAL, Map.of());
        return new Settings(
                new Fields(Map.of("image", operation.artifactName(), "credential", credential)),
                variablesOf(operation));
    }

    private static Map<String, String> variablesOf(OperationContext operation) {
        Map<String, String> environment = new TreeMap<>(operation.environment());
        environment.keySet().removeAll(NOT_VARIABLES);
        return environment;
    }

    /** For a digest that goes on a command line, where one of a secret would let others test guesses. */
    Collection<String> comparableValues() {
        String stamp = environment.get("TUTTI_SECRET_STAMP");
        return stamp == null ? environment.values() : List.of(stamp);
    }

    String image() throws OperationFailedException {
        return properties.get("image");
    }

    /** By registry. */
    Fields credentials() throws OperationFailedException {
        return new Fields(
                Map.of(Login.registryOf(image()), properties.map("credential").values()));
    }

    /** The engine's options. Each is one word with its value, so that no value can pass for an option. */
    List<String> options(Client client) throws OperationFailedException {
        List<String> options = new ArrayList<>();
        options.add("--restart=" + properties.find("restart").orElse("unless-stopped"));
        properties.find("user").ifPresent(user -> options.add("--user=" + user));
        properties.find("stop_timeout").ifPresent(seconds -> options.add("--stop-timeout=" + seconds));
        properties.texts("ports").forEach(port -> options.add("--publish=" + port));
        properties.texts("devices").forEach(device -> options.add("--device=" + device));

        Fields limits = properties.map("limits");
        limits.find("memory").ifPresent(size -> options.add("--memory=" + size.replace(" ", "")));
        limits.find("pids").ifPresent(count -> options.add("--pids-limit=" + count));
        if (limits.values().get("cpus") instanceof Number cpus) {
            options.add("--cpus=" + cpus);
        }

        Fields health = properties.map("health");
        if (!health.values().isEmpty()) {
            options.add(healthTest(health.texts("test"), client));
            for (String name : List.of("interval", "timeout", "start_period", "retries")) {
                health.find(name).ifPresent(value -> options.add("--health-" + name.replace('_', '-') + "=" + value));
            }
        }
        return options;
    }

    private static String healthTest(List<String> test, Client client) throws OperationFailedException {
        String form = test.isEmpty() ? "" : test.get(0);
        if (form.equals("NONE")) {
            return "--no-healthcheck";
        } else if (!(form.equals("CMD") && test.size() > 1) && !(form.equals("CMD-SHELL") && test.size() == 2)) {
            throw new OperationFailedException(
                    "the test in 'health' must be [CMD, program, arguments...], [CMD-SHELL, line] or [NONE]");
        }
        // Docker's client takes only a line for a shell. Podman's takes a list too, and guesses at a line.
        List<String> words = test.subList(1, test.size());
        if (client.isPodman()) {
            List<String> command = form.equals("CMD") ? words : List.of("/bin/sh", "-c", words.get(0));
            return command.stream().map(Json::quote).collect(joining(",", "--health-cmd=[", "]"));
        }
        return "--health-cmd="
                + (form.equals("CMD")
                        ? words.stream()
                                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                                .collect(joining(" "))
                        : words.get(0));
    }
}
