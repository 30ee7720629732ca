package dev.tutti.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The writes whose fate in a power cut matters. Missing folders are made, and whatever is made is for its owner
 * alone. Reading needs no seam: use {@link Files}.
 */
public interface Disk {
    Disk REAL = new RealDisk();

    /** Writes a file that a power cut may lose or tear, so its reader must check it. */
    void write(Path file, byte[] bytes) throws IOException;

    /** Returns once the bytes are safe. A power cut before then may leave any first part of them. */
    void append(Path file, byte[] bytes) throws IOException;

    /** Returns once the bytes are safe. A power cut before then leaves either the old file or the new. Of writers at once, one wins. */
    void replace(Path file, byte[] bytes) throws IOException;

    /** Makes a file or folder safe with all that is in it, then gives it its final name in one step. */
    void publish(Path draft, Path target) throws IOException;

    /** Removes a file or folder with all that is in it, if it exists. Links are not followed. */
    void delete(Path path) throws IOException;

    /** Makes a folder root's alone, so that its user can no longer swap an entry in it for a link. */
    static void seize(Path folder) throws IOException {
        RealDisk.seize(folder);
    }

    /** What is in a folder, by name; nothing if it does not exist. */
    static List<Path> list(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        }
    }
}
