package dev.tutti.docker.internal;

import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.process.Tool;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/**
 * Copies what containers print into the node's log, which the agent caps. A client does the copying, so it goes on
 * while the agent is away, and ends when its container does.
 */
record Output(Engine engine, Instant since) {
    private static final String FOLLOWS = "TUTTI_FOLLOWS";
    private static final Duration POLL = Duration.ofMillis(50);
    private static final int POLLS = 40;

    /** Goes on from where the log ends now. Docker's own time of a start comes after the first lines. */
    Output(Engine engine) {
        this(engine, Instant.ofEpochMilli(engine.operation().log().toFile().lastModified()));
    }

    /** What the engine keeps of one container's output. */
    static Map<String, String> limits(Client client) {
        return client.isPodman() ? Map.of("max-size", "2m") : new TreeMap<>(Map.of("max-size", "1m", "max-file", "2"));
    }

    /** Unless it is followed already. */
    void follow(Container container) throws OperationFailedException {
        if (!engine.processes().anyRunning(mark(container))) {
            Tool logs = engine.with(mark(container)).tool("logs", "--follow", "--since=" + since, container.id());
            engine.processes().launch(logs.words(), logs.environment(), engine.operation());
        }
    }

    /** For one that has finished, which Podman cannot follow. */
    void copyAll(Container container) throws OperationFailedException, IOException, InterruptedException {
        engine.attempt(engine.tool("logs", "--since=" + since, container.id()).logging());
    }

    void copyLastLines(Container container) throws OperationFailedException, IOException, InterruptedException {
        engine.attempt(engine.tool("logs", "--tail=15", container.id()).logging());
    }

    /** Waits a little for the last words of a container that has stopped. */
    void finish(Container container) throws IOException, InterruptedException {
        for (int i = 0; i < POLLS && engine.processes().anyRunning(mark(container)); i++) {
            Thread.sleep(POLL.toMillis());
        }
        engine.processes().endAll(mark(container));
    }

    private static Map<String, String> mark(Container container) {
        return Map.of(FOLLOWS, container.id());
    }
}
