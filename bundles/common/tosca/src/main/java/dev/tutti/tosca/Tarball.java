package dev.tutti.tosca;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.tosca.internal.load.Location;
import dev.tutti.tosca.internal.load.Zips;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Reads a tarball, plain or gzipped, such as a CSAR (TOSCA 2.0 section 17.1.1.1): UStar, with the long names of PAX and
 * GNU. That is too little to put a library on every gateway for.
 */
public final class Tarball {
    private static final int BLOCK = 512;
    private static final int BUFFER = 64 << 10;
    private static final int MAX_NAME_BYTES = 64 << 10;
    private static final int MAX_PADDING = 1 << 20;
    private static final Pattern PAX_PATH = Pattern.compile("^\\d+ path=(.*)$", Pattern.MULTILINE);

    /** One plain file. Its path is normalised, and does not lead out of the tarball. */
    public record Entry(String path, int mode, long seconds) {}

    public interface Receiver {
        /** Where the file's content is to go. It is closed once it has all of it. */
        OutputStream open(Entry entry) throws IOException;
    }

    private Tarball() {}

    public static boolean is(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] start = in.readNBytes(BLOCK);
            return isGzip(start)
                    || (start.length == BLOCK && text(start, 257, 6).strip().equals("ustar"));
        }
    }

    /** Folders are implied, and links are refused. The message of a {@link ZipException} is for the user. */
    public static void read(Path tarball, int mostGibibytes, Receiver receiver) throws IOException {
        try (InputStream file = new BufferedInputStream(Files.newInputStream(tarball), BUFFER)) {
            file.mark(2);
            boolean gzip = isGzip(file.readNBytes(2));
            file.reset();
            try (InputStream in = gzip ? new GZIPInputStream(file, BUFFER) : file) {
                readEntries(in, mostGibibytes, receiver);
                // Only at the end is gzip's checksum compared.
                in.readNBytes(MAX_PADDING);
            }
        } catch (EOFException | NumberFormatException e) {
            throw new ZipException("this tarball is damaged or cut short; pack it again");
        }
    }

    private static void readEntries(InputStream in, int mostGibibytes, Receiver receiver) throws IOException {
        String longName = null;
        long bytes = 0;
        int entries = 0;
        for (byte[] header = block(in); header[0] != 0; header = block(in)) {
            long size = number(header, 124, 12);
            bytes += size;
            // Each file may come after a header of its own that holds its name.
            if (++entries > 2 * Zips.MAX_ENTRIES || bytes > (long) mostGibibytes << 30) {
                throw new ZipException("the archive has more than 100,000 files or " + mostGibibytes
                        + " GiB; serve large artifacts over HTTPS");
            }
            char kind = (char) header[156];
            if ((kind == 'L' || kind == 'x') && size <= MAX_NAME_BYTES) {
                String content = new String(in.readNBytes((int) size), UTF_8);
                Matcher path = PAX_PATH.matcher(content);
                longName = kind == 'L' ? content.replace("\0", "") : path.find() ? path.group(1) : null;
            } else {
                String name = longName != null ? longName : nameIn(header);
                longName = null;
                if ("05g\0".indexOf(kind) < 0) {
                    throw new ZipException(
                            name + " in this tarball is no plain file; pack it with --dereference --hard-dereference");
                }
                boolean regular = (kind == '0' || kind == 0) && !name.endsWith("/");
                try (OutputStream out =
                        regular ? receiver.open(entry(name, header)) : OutputStream.nullOutputStream()) {
                    copy(in, size, out);
                }
            }
            in.skipNBytes(-size & (BLOCK - 1));
        }
    }

    private static String nameIn(byte[] header) {
        String folder = text(header, 257, 6).equals("ustar") ? text(header, 345, 155) : "";
        return (folder.isEmpty() ? "" : folder + "/") + text(header, 0, 100);
    }

    private static Entry entry(String name, byte[] header) throws ZipException {
        String path = Location.normalise(name);
        if (name.startsWith("/") || path.isEmpty() || (path + "/").startsWith("../")) {
            throw new ZipException(name + " in this tarball is outside its root; pack it again");
        }
        // GNU writes a time before 1970 in binary, and marks that with the top bit.
        return new Entry(path, (int) number(header, 100, 8), header[136] < 0 ? 0 : number(header, 136, 12));
    }

    private static void copy(InputStream in, long size, OutputStream out) throws IOException {
        for (long left = size; left > 0; ) {
            byte[] part = in.readNBytes((int) Math.min(left, BUFFER));
            if (part.length == 0) {
                throw new EOFException();
            }
            out.write(part);
            left -= part.length;
        }
    }

    private static byte[] block(InputStream in) throws IOException {
        byte[] block = in.readNBytes(BLOCK);
        if (block.length < BLOCK) {
            throw new EOFException();
        }
        return block;
    }

    private static boolean isGzip(byte[] start) {
        return start.length > 1 && start[0] == 0x1f && start[1] == (byte) 0x8b;
    }

    private static long number(byte[] header, int start, int length) {
        return Long.parseUnsignedLong(text(header, start, length).strip(), 8);
    }

    private static String text(byte[] header, int start, int length) {
        return new String(header, start, length, UTF_8).split("\0", 2)[0];
    }
}
