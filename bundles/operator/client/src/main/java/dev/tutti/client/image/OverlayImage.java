package dev.tutti.client.image;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tutti.client.RefusedException;
import dev.tutti.storage.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;

/** It names no folder of the system's own, so unpacking it changes neither their modes nor their links. */
record OverlayImage(Path archive, AgentRuntime runtime) implements Image {
    static OverlayImage checked(Path archive, AgentRuntime runtime) throws IOException {
        Path folder = archive.toAbsolutePath().resolveSibling("");
        if (Files.exists(archive, NOFOLLOW_LINKS)) {
            throw new RefusedException(archive + " exists already; name a new file for the overlay");
        } else if (!Files.isDirectory(folder)) {
            throw new NoSuchFileException(folder.toString());
        }
        return new OverlayImage(archive, runtime);
    }

    @Override
    public void write(Map<String, byte[]> seeds) throws IOException {
        Map<String, Item> items = new TreeMap<>(Layout.items(runtime, seeds));
        Layout.FOLDERS.forEach((path, mode) -> items.put(path, new Item.Folder(mode)));
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes, 1 << 16)) {
            Tar.write(items, out);
        }
        Disk.REAL.replace(archive.toAbsolutePath(), bytes.toByteArray());
    }

    @Override
    public List<String> advice() {
        return List.of(
                "Unpack it as root: tar -xzf " + archive + " --keep-directory-symlink -C ROOT",
                runtime.architecture()
                        .map(architecture -> "It is for " + architecture + ", with glibc.")
                        .orElse("It has no Java, so the root needs Java 17 or newer. --runtime brings one."));
    }

    @Override
    public void close() {}
}
