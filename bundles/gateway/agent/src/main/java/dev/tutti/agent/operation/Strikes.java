package dev.tutti.agent.operation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/**
 * Counts the agent's ends during one operation since the gateway booted. An interrupted operation runs again, so a
 * plugin that exits or fills the heap would otherwise keep the agent from ever reaching its broker.
 */
record Strikes(Path file, String attempt) {
    private static final int MOST = 5;

    /** Not synced: a power cut is nobody's fault. */
    void begin() throws OperationFailedException, IOException {
        List<String> earlier = file.toFile().exists() ? Files.readAllLines(file, ISO_8859_1) : List.of();
        if (Collections.frequency(earlier, attempt) >= MOST) {
            throw new OperationFailedException("the agent has ended " + MOST
                    + " times while running it; its plugin may exit, or run out of memory");
        }
        Files.writeString(file, attempt + "\n", CREATE, APPEND);
    }

    void end() throws IOException {
        Files.deleteIfExists(file);
    }
}
