package dev.tutti.fuzz;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Never syncs, which would take most of the fuzzer's time. */
enum HastyDisk implements Disk {
    DISK;

    @Override
    public void write(Path file, byte[] bytes) throws IOException {
        Files.write(withFolder(file), bytes);
    }

    @Override
    public void append(Path file, byte[] bytes) throws IOException {
        Files.write(withFolder(file), bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    @Override
    public void replace(Path file, byte[] bytes) throws IOException {
        write(file, bytes);
    }

    @Override
    public void publish(Path draft, Path target) throws IOException {
        Files.move(draft, withFolder(target), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(Path path) throws IOException {
        Disk.REAL.delete(path);
    }

    private static Path withFolder(Path file) throws IOException {
        Files.createDirectories(file.getParent());
        return file;
    }
}
