package dev.tutti.installer.internal;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.tutti.api.operation.OperationContext;
import java.io.IOException;
import java.nio.file.Files;

/** Lines for a node's log. */
final class Notes {
    private Notes() {}

    static void add(OperationContext operation, String line) {
        try {
            Files.writeString(operation.log(), line + "\n", CREATE, APPEND);
        } catch (IOException fullDisk) {
            System.err.println("tutti-agent: " + line);
        }
    }
}
