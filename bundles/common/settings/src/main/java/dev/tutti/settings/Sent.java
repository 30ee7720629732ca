package dev.tutti.settings;

import dev.tutti.identity.Fleet;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an admin has sent, and has been found to work. A new proxy and a new broker may work only together, so one write
 * of this record commits both, and the fleet file follows from it.
 *
 * @param settings their {@code agent.yaml}, in base64
 * @param due a fleet that has yet to be written to the fleet file
 * @param replaced the gateway's own fleet, while one that was sent is in its place
 */
public record Sent(
        String settings, @Nullable Fleet due, @Nullable Fleet replaced) {
    public static final Sent NOTHING = new Sent("", null, null);

    public Sent {
        Objects.requireNonNull(settings);
    }

    public static Sent of(byte[] settings, @Nullable Fleet due, @Nullable Fleet replaced) {
        return new Sent(Base64.getEncoder().encodeToString(settings), due, replaced);
    }

    public static Path fileIn(Path home) {
        return home.resolve("state/sent.json");
    }

    public static Sent readFrom(Path home) throws IOException {
        return Files.notExists(fileIn(home)) ? NOTHING : Json.read(Sent.class, fileIn(home));
    }

    public byte[] content() {
        return Base64.getDecoder().decode(settings);
    }

    public void commit(Disk disk, Path home) throws IOException {
        disk.replace(fileIn(home), Json.write(this));
    }

    /** Finishes what {@link #commit} began. From then on the fleet file counts, so a copy by hand can still mend it. */
    public void settle(Disk disk, Path home) throws IOException {
        if (due != null) {
            disk.replace(home.resolve(Fleet.FILE), Json.write(due));
            new Sent(settings, null, replaced).commit(disk, home);
        }
    }
}
