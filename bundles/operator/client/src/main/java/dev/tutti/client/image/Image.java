package dev.tutti.client.image;

import dev.tutti.client.RefusedException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the agent is about to go. What can be refused is refused on opening, before a bootstrap identity is made. */
public interface Image extends Closeable {
    /** A folder or a disk image. {@code partition} is needed only if the image has several roots. */
    static Image open(Path path, @Nullable Integer partition, AgentRuntime runtime) throws IOException {
        if (!Files.exists(path)) {
            throw new NoSuchFileException(
                    path.toString(), null, "no such folder or disk image; for an archive, add --overlay");
        } else if (Files.isRegularFile(path)) {
            return RootImage.checked(DiskRoot.open(path, partition), runtime);
        } else if (!Files.isDirectory(path)) {
            throw new RefusedException(path + " is a device or the like. Name the image's file, and flash that");
        } else if (partition != null) {
            throw new RefusedException(path + " is a folder, and has no partitions; leave out --partition");
        }
        return RootImage.checked(new FolderRoot(path), runtime);
    }

    /** A new tar.gz, to be unpacked over a root. */
    static Image overlay(Path archive, AgentRuntime runtime) throws IOException {
        return OverlayImage.checked(archive, runtime);
    }

    /** Writes all or nothing. {@code seeds} are the files of {@code /etc/tutti}, by name. */
    void write(Map<String, byte[]> seeds) throws IOException;

    /** What is left for the user to do. */
    List<String> advice() throws IOException;
}
