package dev.tutti.docker.internal;

import dev.tutti.api.operation.OperationFailedException;
import java.io.File;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which engine this gateway has, and the agent's variables that lead to it. */
record Client(String program, Map<String, String> variables) {
    private static final Pattern PASSED_ON =
            Pattern.compile("(DOCKER|CONTAINERS?|PODMAN|XDG)_\\w+|STORAGE_(DRIVER|OPTS)"
                    + "|REGISTRY_AUTH_FILE|DBUS_SESSION_BUS_ADDRESS|SSH_AUTH_SOCK");

    /** Goes by what is installed and not by what answers, so that a daemon which is slow to boot changes nothing. */
    static Client find() throws OperationFailedException {
        Map<String, String> variables = new HashMap<>(System.getenv());
        variables.keySet().removeIf(PASSED_ON.asMatchPredicate().negate());
        variables.values().removeIf(String::isEmpty);
        boolean docker = isInstalled("docker");
        boolean podman = isInstalled("podman");
        if (!docker && !podman) {
            throw new OperationFailedException(
                    "this gateway has no container engine: neither docker nor podman is on the agent's PATH; install one");
        } else if (docker
                && podman
                && !variables.containsKey("DOCKER_HOST")
                && !variables.containsKey("DOCKER_CONTEXT")) {
            docker = !variables.containsKey("CONTAINER_HOST")
                    && !variables.containsKey("CONTAINERS_CONF")
                    && (isInstalled("dockerd")
                            || Stream.of("/usr/sbin/dockerd", "/snap/bin/docker")
                                    .anyMatch(path -> new File(path).exists()));
        }
        return new Client(docker ? "docker" : "podman", variables);
    }

    static boolean isInstalled(String program) {
        return Arrays.stream(
                        System.getenv().getOrDefault("PATH", "/bin:/usr/bin").split(":"))
                .map(folder -> new File(folder, program))
                .anyMatch(file -> file.isFile() && file.canExecute());
    }

    boolean isPodman() {
        return program.equals("podman");
    }

    Client with(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(variables);
        all.putAll(more);
        return new Client(program, all);
    }
}
