package dev.tutti.client.upgrade;

import dev.tutti.client.RefusedException;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import dev.tutti.storage.RuntimeFolder;
import dev.tutti.tosca.Tarball;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipException;

/**
 * An agent's runtime, as plain files in a scratch folder. They travel one by one: two compressed archives would share
 * no chunks.
 *
 * @param slot differs if, and only if, the runtime does
 * @param dates of the launcher's jars, in seconds, which the class-data archive has recorded
 */
public record RuntimePackage(Path scratch, String slot, SortedMap<String, Long> dates) implements AutoCloseable {
    private static final int SLOT_LENGTH = 16;
    private static final String PROGRAM = "bin/tutti-agent";

    /** Takes a tar.gz or a folder. */
    public static RuntimePackage read(Path given) throws IOException {
        if (!Files.exists(given)) {
            throw new NoSuchFileException(given.toString());
        }
        Path scratch = Files.createTempDirectory("tutti-runtime");
        try {
            Path root = scratch.resolve(RuntimeFolder.IN_A_MODEL);
            if (Files.isDirectory(given)) {
                copy(checked(given, given), scratch);
            } else {
                Files.move(checked(unpack(given, scratch.resolve("unpacked")), given), root);
            }
            SortedMap<String, Long> dates = new TreeMap<>();
            for (Path jar : Disk.list(root.resolve("lib"))) {
                dates.put(
                        "lib/" + jar.getFileName(),
                        Files.getLastModifiedTime(jar).to(TimeUnit.SECONDS));
            }
            var all = new StringBuilder(dates.toString());
            for (Map.Entry<String, Path> file : new RuntimeFolder(root).files().entrySet()) {
                all.append('\n').append(file.getKey()).append(' ').append(Digests.of(file.getValue()));
            }
            return new RuntimePackage(scratch, Digests.of(all.toString()).substring(0, SLOT_LENGTH), dates);
        } catch (IOException | RuntimeException e) {
            Disk.REAL.delete(scratch);
            throw e;
        }
    }

    private static void copy(Path root, Path scratch) throws IOException {
        for (Map.Entry<String, Path> file : new RuntimeFolder(root).files().entrySet()) {
            Path copy = scratch.resolve(file.getKey());
            Files.createDirectories(copy.resolveSibling(""));
            Files.copy(file.getValue(), copy, StandardCopyOption.COPY_ATTRIBUTES);
        }
    }

    /** Returns the folder that the archive's files are in. */
    private static Path unpack(Path archive, Path folder) throws IOException {
        if (!Tarball.is(archive)) {
            throw new RefusedException(archive + " is not a tar.gz; name a tutti-agent tar.gz, or a folder");
        }
        Map<Path, Long> dates = new HashMap<>();
        try {
            Tarball.read(archive, 1, entry -> {
                Path file = folder.resolve(entry.path());
                Files.createDirectories(file.resolveSibling(""));
                dates.put(file, entry.seconds());
                return Files.newOutputStream(file);
            });
        } catch (ZipException e) {
            throw new RefusedException(archive + " cannot be unpacked: " + e.getMessage());
        }
        for (Map.Entry<Path, Long> date : dates.entrySet()) {
            Files.setLastModifiedTime(date.getKey(), FileTime.from(date.getValue(), TimeUnit.SECONDS));
        }
        Path root = folder;
        while (Disk.list(root).size() == 1 && Files.isDirectory(Disk.list(root).get(0))) {
            root = Disk.list(root).get(0);
        }
        return root;
    }

    private static Path checked(Path root, Path given) throws IOException {
        String lacking = !Files.isRegularFile(root.resolve(PROGRAM))
                ? PROGRAM
                : Disk.list(root.resolve("lib")).stream()
                                .noneMatch(jar ->
                                        String.valueOf(jar.getFileName()).matches("tutti-launcher-[\\w.+-]+\\.jar"))
                        ? "lib/tutti-launcher-VERSION.jar"
                        : Disk.list(root.resolve("bundles")).isEmpty() ? "bundles" : "";
        if (!lacking.isEmpty()) {
            throw new RefusedException(given + " is not an agent's runtime: it has no " + lacking
                    + "; name a tutti-agent tar.gz, or a folder such as /opt/tutti");
        }
        return root;
    }

    RuntimeFolder folder() {
        return new RuntimeFolder(scratch.resolve(RuntimeFolder.IN_A_MODEL));
    }

    @Override
    public void close() throws IOException {
        Disk.REAL.delete(scratch);
    }
}
