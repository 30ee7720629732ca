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
 * @param mileage counts, over all lives, the moments after which an earlier copy of the state is out of date
 */
public record Incarnation(String name, int starts, long mileage) {
    /** Counts one more start. If the count cannot be kept, a new life begins, which is heard at once. */
    public static Incarnation next(Platform platform) throws UnknownFormatException {
        Path file = fileOf(platform);
        var next = new Incarnation(platform.newName(), 1, 0);
        String fresh = next.name;
        try {
            if (Files.exists(file)) {
                Incarnation last = Json.read(Incarnation.class, file);
                next = new Incarnation(last.name, last.starts + 1, last.mileage);
            }
        } catch (UnknownFormatException e) {
            throw e;
        } catch (IOException e) {
            platform.log(String.valueOf(e.getMessage()));
        }
        try {
            next.save(platform);
            return next;
        } catch (IOException e) {
            platform.log("cannot write " + file + ": " + e.getMessage());
            return new Incarnation(fresh, 1, next.mileage);
        }
    }

    public Incarnation at(long reached) {
        return new Incarnation(name, starts, reached);
    }

    public void save(Platform platform) throws IOException {
        platform.disk().replace(fileOf(platform), Json.write(this));
    }

    private static Path fileOf(Platform platform) {
        return platform.state().resolve("incarnation.json");
    }

    public Stamp stamp(long count) {
        return new Stamp(name, (long) starts << 32 | count);
    }
}
