package dev.tutti.docker.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives a client one registry's credential in a file of its own, so that the user's is never written to. */
final class Login {
    private static final String HUB = "docker.io";
    private static final Pattern HOST = Pattern.compile("(localhost|[^/]*[.:][^/]*)/.*");

    private Login() {}

    static String registryOf(String image) {
        Matcher host = HOST.matcher(image);
        return host.matches() ? host.group(1) : HUB;
    }

    /** Podman would ask which registry is meant, or refuse. */
    static String qualified(String image) {
        return HOST.matcher(image).matches() ? image : HUB + "/" + image;
    }

    /** The engine as it is when logged in, for as long as the folder lasts. */
    static Engine to(String registry, Fields credential, Engine engine, Path folder)
            throws OperationFailedException, IOException, InterruptedException {
        String token = credential.get("token");
        String pair = credential.find("user").map(user -> user + ":" + token).orElse(token);
        if (!pair.contains(":")) {
            throw new OperationFailedException("the credential for " + registry + " has no user; add one");
        }
        boolean podman = engine.client().isPodman();
        String key = registry.equals(HUB) && !podman ? "https://index.docker.io/v1/" : registry;
        Path file = Files.writeString(
                folder.resolve("config.json"),
                "{\"auths\": {%s: {\"auth\": \"%s\"}}}"
                        .formatted(Json.quote(key), Base64.getEncoder().encodeToString(pair.getBytes(UTF_8))));
        if (podman) {
            return engine.with(Map.of("REGISTRY_AUTH_FILE", file.toString()));
        }
        // Docker's usual folder also says where the daemon is.
        Map<String, String> variables = engine.client().variables();
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        Path usual = Path.of(variables.getOrDefault("DOCKER_CONFIG", home + "/.docker"));
        for (String name : List.of("contexts", "ca.pem", "cert.pem", "key.pem")) {
            if (Files.exists(usual.resolve(name))) {
                Files.createSymbolicLink(folder.resolve(name), usual.resolve(name));
            }
        }
        Engine same = variables.containsKey("DOCKER_HOST")
                ? engine
                : engine.with(Map.of("DOCKER_CONTEXT", engine.run("context", "inspect", "--format={{.Name}}")));
        return same.with(Map.of("DOCKER_CONFIG", folder.toString()));
    }
}
