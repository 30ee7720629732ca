package dev.tutti.tosca.internal.load;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipOutputStream;

/** Opens zip files as people make them, and refuses those past the limits before anything is unpacked. */
public final class Zips {
    public static final int MAX_ENTRIES = 100_000;
    public static final long MAX_BYTES = 16L << 30;

    private Zips() {}

    /** The message of a {@link ZipException} is for the user. */
    static FileSystem open(Path file) throws IOException {
        FileSystem zip;
        try {
            zip = mount(file, "UTF-8");
        } catch (ZipException e) {
            // Windows Explorer writes names in the code page of DOS.
            zip = mount(file, "IBM437");
        }
        try {
            List<Path> entries = entries(zip, Files.size(file));
            if (entries.stream().noneMatch(entry -> entry.toString().contains("\\"))) {
                return zip;
            }
            Path mended = withSlashes(entries);
            zip.close();
            return mount(mended, "UTF-8");
        } catch (IOException e) {
            zip.close();
            throw e;
        }
    }

    private static FileSystem mount(Path file, String encoding) throws IOException {
        try {
            return FileSystems.newFileSystem(file, Map.of("encoding", encoding));
        } catch (ZipException | ProviderNotFoundException | IllegalArgumentException e) {
            throw new ZipException(
                    "this zip file is damaged, has a password, or has entries outside its root; pack it again");
        }
    }

    private static List<Path> entries(FileSystem zip, long fileSize) throws IOException {
        List<Path> entries;
        try (Stream<Path> found = Files.find(zip.getPath("/"), Integer.MAX_VALUE, (path, is) -> is.isRegularFile())) {
            entries = found.limit(MAX_ENTRIES + 1).toList();
        }
        if (entries.size() > MAX_ENTRIES) {
            throw new ZipException("the archive has more than 100,000 files; put some into an archive of their own");
        }
        long unpacked = 0;
        long packed = 0;
        for (Path entry : entries) {
            unpacked += Math.min(Files.size(entry), MAX_BYTES + 1);
            packed += (Long) Files.getAttribute(entry, "zip:compressedSize");
        }
        if (unpacked > MAX_BYTES) {
            throw new ZipException("the archive unpacks to more than 16 GiB; serve large artifacts over HTTPS");
        } else if (packed > fileSize) {
            throw new ZipException("the archive's entries overlap, as a zip bomb's do; pack it again");
        }
        return entries;
    }

    /** Windows PowerShell writes backslashes, and no path can name such an entry. So this makes a copy. */
    private static Path withSlashes(List<Path> entries) throws IOException {
        Path copy = Files.createTempFile("tutti", ".zip");
        copy.toFile().deleteOnExit();
        Set<String> names = new HashSet<>();
        try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(copy)))) {
            out.setLevel(Deflater.BEST_SPEED);
            for (Path entry : entries) {
                String name = Location.normalise(entry.toString().replace('\\', '/'));
                if (!entry.toString().endsWith("\\") && names.add(name)) {
                    out.putNextEntry(new ZipEntry(name));
                    copy(entry, out);
                }
            }
        }
        return copy;
    }

    private static void copy(Path entry, ZipOutputStream out) throws IOException {
        byte[] buffer = new byte[16 << 10];
        long left = Files.size(entry);
        try (InputStream in = Files.newInputStream(entry)) {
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
