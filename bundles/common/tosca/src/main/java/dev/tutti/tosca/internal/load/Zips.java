package dev.tutti.tosca.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.tosca.Tarball;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Opens zip files as people make them, and refuses those past the limits before anything is unpacked. */
public final class Zips {
    public static final int MAX_ENTRIES = 100_000;
    public static final long MAX_BYTES = 16L << 30;

    private Zips() {}

    /** A zip file can be read in any order, and has nothing unpacked. */
    static Path from(Path tarball) throws IOException {
        Path zip = Files.createTempFile("tutti", ".zip");
        zip.toFile().deleteOnExit();
        try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(zip)))) {
            out.setLevel(Deflater.BEST_SPEED);
            Tarball.read(tarball, (int) (MAX_BYTES >> 30), entry -> {
                out.putNextEntry(new ZipEntry(entry.path()));
                return new BufferedOutputStream(out) {
                    @Override
                    public void close() throws IOException {
                        flush();
                    }
                };
            });
        }
        return zip;
    }

    /** The message of a {@link ZipException} is for the user. */
    static FileSystem open(Path file) throws IOException {
        try {
            return open(file, UTF_8);
        } catch (ZipException e) {
            // Windows Explorer writes names in the code page of DOS.
            return open(file, Charset.forName("IBM437"));
        }
    }

    private static FileSystem open(Path file, Charset names) throws IOException {
        try (ZipFile zip = unlessDamaged(() -> new ZipFile(file.toFile(), names))) {
            List<? extends ZipEntry> entries = zip.stream()
                    .filter(entry -> !entry.getName().matches("(?s).*[/\\\\]"))
                    .limit(MAX_ENTRIES + 1)
                    .toList();
            checkLimits(entries, Files.size(file));
            if (zip.stream().map(ZipEntry::getName).noneMatch(name -> name.startsWith("./") || name.contains("\\"))) {
                return unlessDamaged(() -> FileSystems.newFileSystem(file, Map.of("encoding", names.name())));
            }
            Path mended = withPlainNames(zip, entries);
            return unlessDamaged(() -> FileSystems.newFileSystem(mended));
        }
    }

    private interface Opening<T> {
        T open() throws IOException;
    }

    private static <T> T unlessDamaged(Opening<T> opening) throws IOException {
        try {
            return opening.open();
        } catch (ZipException | ProviderNotFoundException | IllegalArgumentException e) {
            throw new ZipException(
                    "this zip file is damaged, has a password, or has entries outside its root; pack it again");
        }
    }

    private static void checkLimits(List<? extends ZipEntry> entries, long fileSize) throws ZipException {
        if (entries.size() > MAX_ENTRIES) {
            throw new ZipException("the archive has more than 100,000 files; put some into an archive of their own");
        } else if (entries.stream()
                        .mapToLong(entry -> Math.min(entry.getSize(), MAX_BYTES + 1))
                        .sum()
                > MAX_BYTES) {
            throw new ZipException("the archive unpacks to more than 16 GiB; serve large artifacts over HTTPS");
        } else if (entries.stream()
                        .mapToLong(entry -> Math.min(entry.getCompressedSize(), fileSize + 1))
                        .sum()
                > fileSize) {
            throw new ZipException("the archive's entries overlap, as a zip bomb's do; pack it again");
        }
    }

    /** PowerShell writes backslashes and bsdtar a leading dot, and no path can name such an entry. So this makes a copy. */
    private static Path withPlainNames(ZipFile zip, List<? extends ZipEntry> entries) throws IOException {
        Path copy = Files.createTempFile("tutti", ".zip");
        copy.toFile().deleteOnExit();
        Set<String> names = new HashSet<>();
        try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(copy)))) {
            out.setLevel(Deflater.BEST_SPEED);
            for (ZipEntry entry : entries) {
                String name = Location.normalise(entry.getName().replace('\\', '/'));
                if (names.add(name)) {
                    out.putNextEntry(new ZipEntry(name));
                    copy(zip, entry, out);
                }
            }
        }
        return copy;
    }

    private static void copy(ZipFile zip, ZipEntry entry, ZipOutputStream out) throws IOException {
        byte[] buffer = new byte[16 << 10];
        long left = entry.getSize();
        try (InputStream in = zip.getInputStream(entry)) {
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                left -= read;
                if (left < 0) {
                    throw new ZipException("an entry is larger than the archive says; pack it again");
                }
                out.write(buffer, 0, read);
            }
        }
    }
}
