package dev.tutti.client;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Lets one command at a time on this machine change what a folder holds. */
public final class Locks {
    /** A file's lock belongs to the whole process, so a server's threads take turns among themselves first. */
    private static final Map<Path, Semaphore> TURNS = new ConcurrentHashMap<>();

    private Locks() {}

    /** Waits for its turn. */
    public static Closeable on(Path folder) throws IOException {
        Path file = Files.createDirectories(folder).toRealPath().resolve("lock");
        Semaphore turn = TURNS.computeIfAbsent(file, any -> new Semaphore(1));
        try {
            turn.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("it was interrupted while waiting for " + file);
        }
        try {
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            channel.lock();
            return () -> {
                try {
                    channel.close();
                } finally {
                    turn.release();
                }
            };
        } catch (IOException | RuntimeException e) {
            turn.release();
            throw e;
        }
    }
}
