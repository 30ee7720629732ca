package dev.tutti.agent.platform;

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
}
