package dev.tutti.launcher;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The steps by which slots change on disk. A power cut can come after any of them, and a test has it do so. */
class Flash {
    void makeFolder(Path folder) throws IOException {
        Files.createDirectories(folder);
    }

    void link(Path link, Path file) throws IOException {
        Files.createLink(link, file);
    }

    void write(Path file, String text) throws IOException {
        Files.writeString(file, text);
    }

    /** Makes a file's bytes safe, or a folder's names. */
    void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    void delete(Path path) throws IOException {
        Files.deleteIfExists(path);
    }
}
