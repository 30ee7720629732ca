package dev.tutti.terminal.wire;

import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** The Unix socket in an agent's folder. Each connection carries one call and its answer. */
public record ShellSocket(Path agent) {
    private static final int LONGEST = 4 << 20;

    /** Binds or connects. */
    public interface Use {
        void at(UnixDomainSocketAddress address) throws IOException;
    }

    /** Holds all that the shell keeps on the gateway. */
    public Path folder() {
        return agent.resolve("state/shell");
    }

    public Path file() {
        return folder().resolve("socket");
    }

    /** An address holds only 108 bytes, so it names the folder by a descriptor that is open meanwhile. */
    @SuppressWarnings("try")
    public void reach(Use use) throws IOException {
        Path folder = folder().toRealPath();
        try (FileChannel held = FileChannel.open(folder)) {
            for (Path descriptor : Disk.list(Path.of("/proc/self/fd"))) {
                if (leadsTo(descriptor, folder)) {
                    use.at(UnixDomainSocketAddress.of(descriptor.resolve(file().getFileName())));
                    return;
                }
            }
            use.at(UnixDomainSocketAddress.of(file()));
        }
    }

    private static boolean leadsTo(Path descriptor, Path folder) throws IOException {
        try {
            return Files.readSymbolicLink(descriptor).equals(folder);
        } catch (NoSuchFileException closedMeanwhile) {
            return false;
        }
    }

    public static void send(SocketChannel channel, Record message) throws IOException {
        Channels.newOutputStream(channel).write(Json.write(message));
        channel.shutdownOutput();
    }

    public static <T extends Record> T receive(SocketChannel channel, Class<T> type) throws IOException {
        byte[] json = Channels.newInputStream(channel).readNBytes(LONGEST);
        if (json.length == 0) {
            throw new IOException("the connection was closed");
        }
        return Json.read(type, json);
    }
}
