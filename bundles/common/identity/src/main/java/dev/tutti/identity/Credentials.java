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
 * @param own opens what is sealed to this instance alone
 * @param shared opens what is sealed to its address: one key for each epoch, the newest last
 * @param operatorsKey seals messages to its organisation's operators
 */
public record Credentials(String name, Certified signing, Keys own, List<Keys> shared, String operatorsKey) {
    public static final String FILE = "credentials.json";

    public Credentials {
        Instance.parse(name);
        requireNonNull(signing);
        requireNonNull(own);
        shared = List.copyOf(shared);
        requireNonNull(operatorsKey);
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

    /** The public key with which others seal messages to this instance's address. */
    public String addressKey() {
        return shared.get(shared.size() - 1).publicKey();
    }
}
