package dev.tutti.agent.platform;

import dev.tutti.storage.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** All that one node has on the gateway. It keeps its place when the node is renamed. */
public record NodeFolder(Path path) {
    /** The node's own, as {@code TUTTI_DATA}. */
    public Path data() {
        return path.resolve("data");
    }

    public Path work() {
        return path.resolve("work");
    }

    /** For the agent's and the executors' notes. */
    public Path notes() {
        return path.resolve("notes");
    }

    public Path log() {
        return path.resolve("log");
    }

    /** Says what has been copied to a place in the work folder. */
    public Path noteOfCopy(String place) {
        return notes().resolve("copy-" + Digests.of(place).substring(0, 16));
    }

    /** Whether the work folder is another user's. The agent must then follow no path into it. */
    public boolean isLent() throws IOException {
        return Files.exists(work()) && !Files.getOwner(work()).equals(Files.getOwner(path));
    }
}
