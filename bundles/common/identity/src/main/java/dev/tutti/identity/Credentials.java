package dev.tutti.identity;

import static java.util.Objects.requireNonNull;

import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * All that one instance keeps secret.
 *
 * @param signing signs its messages and its TLS handshakes
 * @param lobby a second chain for that key, which lasts, and is good only for fetching a renewal; or none
 * @param own opens what is sealed to this instance alone
 * @param shared opens what is sealed to its address: one key for each epoch
 */
public record Credentials(String name, Certified signing, List<String> lobby, Keys own, List<Keys> shared) {
    public static final String FILE = "credentials.json";

    public Credentials {
        Instance.parse(name);
        requireNonNull(signing);
        lobby = List.copyOf(lobby);
        requireNonNull(own);
        shared = List.copyOf(shared);
    }

    public static Credentials readFrom(Path folder) throws IOException {
        return Json.read(Credentials.class, folder.resolve(FILE));
    }

    public void writeTo(Path folder) throws IOException {
        Disk.REAL.replace(folder.resolve(FILE), Json.write(this));
    }

    public Instance instance() {
        return Instance.parse(name);
    }
}
