package dev.tutti.storage;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.stream.Stream;

/** A POSIX file system, where a new name is safe only once its folder has been synced too. */
final class RealDisk implements Disk {
    private static final long ABANDONED_AFTER = 3_600_000;
    private static final Set<StandardOpenOption> REWRITING = Set.of(CREATE, WRITE, TRUNCATE_EXISTING);
    private static final Set<StandardOpenOption> APPENDING = Set.of(CREATE, WRITE, APPEND);
    private static final FileAttribute<?> OWN_FILE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    private static final FileAttribute<?> OWN_FOLDER =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    @Override
    public void write(Path file, byte[] bytes) throws IOException {
        try (FileChannel channel = open(file, REWRITING)) {
            Channels.newOutputStream(channel).write(bytes);
        }
    }

    private static FileChannel open(Path file, Set<StandardOpenOption> options) throws IOException {
        try {
            return FileChannel.open(file, options, OWN_FILE);
        } catch (FileSystemException maybeNoFolder) {
            makeFolder(parent(file));
            return FileChannel.open(file, options, OWN_FILE);
        }
    }

    @Override
    public void append(Path file, byte[] bytes) throws IOException {
        try (FileChannel channel = open(file, APPENDING)) {
            boolean isNew = channel.size() == 0;
            Channels.newOutputStream(channel).write(bytes);
            channel.force(false);
            if (isNew) {
                sync(parent(file));
            }
        }
    }

    @Override
    public void replace(Path file, byte[] bytes) throws IOException {
        Path draft = draftFor(file);
        try {
            write(draft, bytes);
            publish(draft, file);
        } catch (IOException e) {
            // Not after a success, when the name may be another writer's already.
            Files.deleteIfExists(draft);
            throw e;
        }
    }

    /** One that no other writer has. The names are used again, so what power cuts leave behind does not pile up. */
    private static Path draftFor(Path file) throws IOException {
        makeFolder(parent(file));
        for (int number = 1; ; number++) {
            Path draft = file.resolveSibling(file.getFileName() + "." + number + ".new");
            long written = draft.toFile().lastModified();
            if (written != 0 && Math.abs(System.currentTimeMillis() - written) > ABANDONED_AFTER) {
                Files.deleteIfExists(draft);
            }
            try {
                return Files.createFile(draft, OWN_FILE);
            } catch (FileAlreadyExistsException taken) {
                // The next name may be free.
            }
        }
    }

    @Override
    public void publish(Path draft, Path target) throws IOException {
        try (Stream<Path> tree = Files.walk(draft)) {
            for (Path path : tree.toList()) {
                sync(path);
            }
        }
        makeFolder(parent(target));
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        sync(parent(target));
    }

    @Override
    public void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            seize(path);
            // One at a time: a script may leave more files than the heap could list.
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                for (Path entry : entries) {
                    delete(entry);
                }
            } catch (DirectoryIteratorException e) {
                throw e.getCause();
            }
        }
        Files.deleteIfExists(path);
    }

    /**
     * Scripts leave read-only folders behind. And a folder that root empties must first be root's alone, or its user
     * could swap an entry for a link between the look at it and the descent into it.
     */
    static void seize(Path folder) throws IOException {
        try {
            Files.setAttribute(folder, "unix:uid", 0, LinkOption.NOFOLLOW_LINKS);
        } catch (IOException notRoot) {
            folder.toFile().setWritable(true);
            return;
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    }

    private static void makeFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            makeFolder(parent(folder));
            Files.createDirectories(folder, OWN_FOLDER);
            sync(parent(folder));
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    private static Path parent(Path path) {
        return requireNonNull(path.toAbsolutePath().getParent());
    }
}
