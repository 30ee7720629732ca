package dev.tutti.client;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Lets one command at a time on this machine change what a folder holds. */
public final class Locks {
    private Locks() {}

    /** Waits for its turn. */
    public static Closeable on(Path folder) throws IOException {
        Path file = Files.createDirectories(folder).resolve("lock");
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        channel.lock();
        return channel;
    }
}
