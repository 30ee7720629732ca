package dev.tutti.agent.operation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Counts the agent's ends during each operation since the gateway booted. An interrupted operation runs again, so a
 * plugin that exits or fills the heap would otherwise keep the agent from ever reaching its broker.
 *
 * <p>One file has the boot, a line for each attempt that has not ended, and an empty line. It is written over in place,
 * which costs far less than making and removing a file, and never synced: a power cut is nobody's fault.
 */
final class Strikes {
    private static final int MOST = 5;

    /** An attempt that a newer revision has made needless never ends. */
    private static final int MOST_INHERITED = 256;

    private final Path file;
    private final String boot;
    private final List<String> unended = new ArrayList<>();

    Strikes(Path file, String boot) throws IOException {
        this.file = file;
        this.boot = boot;
        List<String> lines = file.toFile().exists() ? Files.readAllLines(file, ISO_8859_1) : List.of();
        int end = lines.indexOf("");
        if (end > 0 && lines.get(0).equals(boot)) {
            unended.addAll(lines.subList(Math.max(1, end - MOST_INHERITED), end));
        }
    }

    synchronized void begin(String attempt) throws OperationFailedException, IOException {
        if (Collections.frequency(unended, attempt) >= MOST) {
            throw new OperationFailedException("the agent has ended " + MOST
                    + " times while running it; its plugin may exit, or run out of memory");
        }
        unended.add(attempt);
        write();
    }

    /** Also forgives the earlier ones. */
    synchronized void end(String attempt) throws IOException {
        unended.removeIf(attempt::equals);
        write();
    }

    private void write() throws IOException {
        if (!file.toFile().exists()) {
            Disk.REAL.write(file, new byte[0]);
        }
        var text = new StringBuilder(boot).append('\n');
        unended.forEach(attempt -> text.append(attempt).append('\n'));
        try (var out = new RandomAccessFile(file.toFile(), "rw")) {
            out.write(text.append('\n').toString().getBytes(ISO_8859_1));
        }
    }
}
