package dev.tutti.tosca;

import static dev.tutti.tosca.internal.load.Zips.MAX_ENTRIES;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;

/** Writes the files of one {@link Csar} into a folder, within the limits. */
final class Unpacking {
    private static final int LONGEST_NAME = 1024;

    private final Path folder;
    private final long mostBytes;
    private final byte[] buffer = new byte[16 << 10];
    private long bytes;

    Unpacking(Path folder, long mostBytes) {
        this.folder = folder;
        this.mostBytes = mostBytes;
    }

    void unpack(InputStream archive) throws IOException {
        Files.createDirectories(folder);
        var in = new BufferedInputStream(archive) {
            @Override
            public void close() {
                // It is the caller's. The zip stream has to be closed, to free its native memory.
            }
        };
        in.mark(1);
        if (in.read() == 0) {
            unpackTemplate(in);
        } else {
            in.reset();
        }
        try (var zip = new ZipInputStream(in)) {
            unpackEntries(zip);
        } catch (IllegalArgumentException e) {
            throw new ZipException("the archive has a name that is not UTF-8");
        }
    }

    private void unpackTemplate(InputStream in) throws IOException {
        var name = new ByteArrayOutputStream();
        for (int next = in.read(); next != 0; next = in.read()) {
            if (next < 0 || name.size() == LONGEST_NAME) {
                throw new ZipException("this is not a CSAR: its template has no name");
            }
            name.write(next);
        }
        try (OutputStream out = create(name.toString(UTF_8))) {
            int read;
            int length;
            do {
                in.mark(buffer.length);
                read = in.read(buffer);
                length = lengthBeforeNul(read);
                write(length, out);
            } while (length == read);
            if (read < 0) {
                throw new ZipException("the archive ends within its template");
            }
            in.reset();
            in.skipNBytes(length + 1L);
        }
    }

    private int lengthBeforeNul(int most) {
        int length = 0;
        while (length < most && buffer[length] != 0) {
            length++;
        }
        return length;
    }

    private void unpackEntries(ZipInputStream zip) throws IOException {
        int entries = 0;
        for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
            if (++entries > MAX_ENTRIES) {
                throw new ZipException("the archive has more than " + MAX_ENTRIES + " entries");
            } else if (!entry.isDirectory()) {
                try (OutputStream out = create(entry.getName())) {
                    for (int read = zip.read(buffer); read >= 0; read = zip.read(buffer)) {
                        write(read, out);
                    }
                }
            }
        }
        if (entries == 0) {
            throw new ZipException("this is not a CSAR: it has no entries");
        }
    }

    private OutputStream create(String name) throws IOException {
        Path file = Csar.inside(folder, name);
        Files.createDirectories(file.resolveSibling(""));
        return Files.newOutputStream(file, StandardOpenOption.CREATE_NEW);
    }

    private void write(int length, OutputStream out) throws IOException {
        bytes += length;
        if (bytes > mostBytes) {
            throw new ZipException("the archive unpacks to more than "
                    + (mostBytes >> 30 > 0 ? (mostBytes >> 30) + " GiB" : (mostBytes >> 20) + " MiB"));
        }
        out.write(buffer, 0, length);
    }
}
