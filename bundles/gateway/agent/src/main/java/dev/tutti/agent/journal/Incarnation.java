package dev.tutti.agent.journal;

import dev.tutti.agent.platform.Platform;
import dev.tutti.protocol.Stamp;
import dev.tutti.storage.Json;
import dev.tutti.storage.UnknownFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * One life of an instance's state. Counting its starts orders its messages with no write for each.
 *
 * @param starts how often the agent has started in this life
 */
public record Incarnation(String name, int starts) {
    /** Counts one more start. If the count cannot be kept, a new life begins, which is heard at once. */
    public static Incarnation next(Platform platform) throws UnknownFormatException {
        Path file = platform.state().resolve("incarnation.json");
        var fresh = new Incarnation(platform.newName(), 1);
        Incarnation next = fresh;
        try {
            if (Files.exists(file)) {
                Incarnation last = Json.read(Incarnation.class, file);
                next = new Incarnation(last.name, last.starts + 1);
            }
        } catch (UnknownFormatException e) {
            throw e;
        } catch (IOException e) {
            platform.log(String.valueOf(e.getMessage()));
        }
        try {
            platform.disk().replace(file, Json.write(next));
            return next;
        } catch (IOException e) {
            platform.log("cannot write " + file + ": " + e.getMessage());
            return fresh;
        }
    }

    public Stamp stamp(long count) {
        return new Stamp(name, (long) starts << 32 | count);
    }
}
