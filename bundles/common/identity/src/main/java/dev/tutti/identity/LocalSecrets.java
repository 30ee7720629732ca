package dev.tutti.identity;

import static java.util.Objects.requireNonNull;

import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import dev.tutti.storage.UnknownFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The secrets that have been set on a gateway itself: a private file each, in the agent's folder. */
public record LocalSecrets(Path agent) {
    private static final String SUFFIX = ".json";

    /**
     * One of them.
     *
     * @param version is random, so it says nothing of the value and never comes back
     * @param changed in seconds since 1970
     */
    public record Secret(String version, long changed, String value) {
        public Secret {
            requireNonNull(version);
            requireNonNull(value);
        }

        @Override
        public String toString() {
            return "a secret of version " + version;
        }
    }

    public List<String> names() throws IOException {
        return Disk.list(folder()).stream()
                .map(file -> String.valueOf(file.getFileName()))
                .filter(file -> file.endsWith(SUFFIX))
                .map(file -> file.substring(0, file.length() - SUFFIX.length()))
                .toList();
    }

    /** Null if there is none. Throws if there may be one that cannot be read. */
    public @Nullable Secret get(String name) throws IOException {
        try {
            return Json.read(Secret.class, fileOf(name));
        } catch (NoSuchFileException none) {
            return null;
        } catch (UnknownFormatException e) {
            throw e;
        } catch (IOException mayQuoteTheValue) {
            throw new IOException(fileOf(name) + " cannot be read; set the secret again, as the agent's user");
        }
    }

    /** The value that it has already changes nothing, so its readers keep running. */
    public void set(String name, String value) throws IOException {
        if (!holds(name, value)) {
            var secret = new Secret(UUID.randomUUID().toString(), Instant.now().getEpochSecond(), value);
            Disk.REAL.replace(fileOf(name), Json.write(secret));
        }
    }

    private boolean holds(String name, String value) {
        try {
            Secret known = get(name);
            return known != null && known.value().equals(value);
        } catch (IOException damaged) {
            return false;
        }
    }

    /** Returns whether there was one. */
    public boolean remove(String name) throws IOException {
        return Files.deleteIfExists(fileOf(name));
    }

    private Path fileOf(String name) {
        return folder().resolve(Names.check("secret", name) + SUFFIX);
    }

    private Path folder() {
        return agent.resolve("secrets");
    }
}
