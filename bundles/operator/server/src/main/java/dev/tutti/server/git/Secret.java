package dev.tutti.server.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a secret is: in a file if one is named, and else in a variable of the environment. */
public record Secret(@Nullable Path file, String variable) {

    /** Nothing, if there is none. */
    public String read() throws IOException {
        if (file == null) {
            return Objects.requireNonNullElse(System.getenv(variable), "").strip();
        }
        String secret = new String(Files.readAllBytes(file), UTF_8)
                .replace("\uFEFF", "")
                .strip();
        if (secret.isEmpty() || secret.chars().anyMatch(Character::isISOControl)) {
            throw new RefusedException(file + " must hold the secret and nothing else, on one line, in UTF-8");
        }
        return secret;
    }
}
