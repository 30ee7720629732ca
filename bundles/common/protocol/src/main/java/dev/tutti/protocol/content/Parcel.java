package dev.tutti.protocol.content;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Plain files that travel as one content, one after the other. No path leads out of their folder, and no link is followed. */
public record Parcel(List<Item> items, Content content) {
    public static final Parcel EMPTY = new Parcel(List.of(), new Content(List.of(), 0));
    public static final int MOST_FILES = 500;
    public static final long MOST_BYTES = 2L << 30;

    private static final int LONGEST_PATH = 1024;

    /** One file, with its SHA-256. */
    public record Item(String path, long size, String digest, boolean executable) {
        public Item {
            checkPath(path);
            Content.checkDigest(digest);
            if (size < 0 || size > MOST_BYTES) {
                throw new IllegalArgumentException(path + " is over the limit of 2 GiB");
            }
        }
    }

    /** What a search for files meets on its way. */
    public interface Visitor {
        /** Called before a folder is read. */
        default void enter(Path folder) throws IOException {}

        /** A link, a device or the like. */
        void passOver(String path) throws IOException;
    }

    public Parcel {
        items = List.copyOf(items);
        requireNonNull(content);
        checkExtent(items.size(), items.stream().mapToLong(Item::size).sum());
        if (items.stream().map(Item::path).distinct().count() < items.size()) {
            throw new IllegalArgumentException("two files have the same name");
        }
    }

    /** Throws {@link IllegalArgumentException}, with a message for the user, unless the path stays in its folder. */
    public static String checkPath(String path) {
        if (path.length() > LONGEST_PATH
                || path.contains("\0")
                || Stream.of(path.split("/", -1)).anyMatch(Set.of("", ".", "..")::contains)) {
            throw new IllegalArgumentException("'" + path
                    + "' is not a path within the job's folder; name one such as out/report.txt, with no '..'");
        }
        return path;
    }

    private static void checkExtent(int files, long bytes) {
        if (files > MOST_FILES) {
            throw new IllegalArgumentException("there are more than " + MOST_FILES + " files; pack them with tar");
        } else if (bytes > MOST_BYTES) {
            throw new IllegalArgumentException("the files are over the limit of 2 GiB in all");
        }
    }

    /** Adds a file, or all in a folder, to {@code found} under a path. */
    public static void gather(Path file, String path, Map<String, Path> found, Visitor visitor) throws IOException {
        checkPath(path);
        if (Files.isDirectory(file, NOFOLLOW_LINKS)) {
            visitor.enter(file);
            // One at a time, since there may be any number.
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(file)) {
                for (Path entry : entries) {
                    gather(entry, path + "/" + entry.getFileName(), found, visitor);
                }
            }
        } else if (Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            found.put(path, file);
            checkExtent(found.size(), 0);
        } else {
            visitor.passOver(path);
        }
    }

    public static Parcel pack(Map<String, Path> files, ChunkStore store) throws IOException {
        long bytes = 0;
        for (Path file : files.values()) {
            bytes += Files.size(file);
        }
        checkExtent(files.size(), bytes);
        List<Item> items = new ArrayList<>();
        Content content = store.add(out -> {
            for (Map.Entry<String, Path> each : files.entrySet()) {
                Path file = each.getValue();
                long size = Files.size(file);
                boolean executable =
                        Files.getPosixFilePermissions(file, NOFOLLOW_LINKS).contains(PosixFilePermission.OWNER_EXECUTE);
                try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
                    items.add(new Item(each.getKey(), size, copy(in, size, out, each.getKey()), executable));
                }
            }
        });
        return new Parcel(items, content);
    }

    public long size() {
        return items.stream().mapToLong(Item::size).sum();
    }

    /** A file takes the place of one with its name only once it has proved to be what it is listed as. */
    public void unpack(ChunkStore store, Path folder) throws IOException {
        Path draft = Files.createDirectories(folder).resolve(".tutti-" + content.digest());
        try (InputStream in = store.open(content)) {
            for (Item item : items) {
                Path file = placeFor(item.path(), folder);
                Disk.REAL.delete(draft);
                try (OutputStream out = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW)) {
                    if (!copy(in, item.size(), out, item.path()).equals(item.digest())) {
                        throw new IOException(item.path() + " is not the file that is listed");
                    }
                }
                if (item.executable()) {
                    draft.toFile().setExecutable(true);
                }
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            }
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static Path placeFor(String path, Path folder) throws IOException {
        Path place = folder;
        for (Path name : Path.of(path)) {
            if (!place.equals(folder) && !Files.isDirectory(place, NOFOLLOW_LINKS)) {
                Files.createDirectory(place);
            }
            place = place.resolve(name);
        }
        return place;
    }

    /** Returns the digest of what it has copied. */
    private static String copy(InputStream in, long size, OutputStream out, String path) throws IOException {
        MessageDigest digest = Digests.sha256();
        byte[] buffer = new byte[16 << 10];
        for (long left = size; left > 0; ) {
            int read = in.read(buffer, 0, (int) Math.min(buffer.length, left));
            if (read < 0) {
                throw new IOException(path + " ends before its " + size + " bytes");
            }
            digest.update(buffer, 0, read);
            out.write(buffer, 0, read);
            left -= read;
        }
        return HexFormat.of().formatHex(digest.digest());
    }
}
