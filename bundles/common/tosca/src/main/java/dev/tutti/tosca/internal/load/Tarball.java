package dev.tutti.tosca.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipOutputStream;

/**
 * Reads a CSAR that is a tarball, plain or gzipped (TOSCA 2.0 section 17.1.1.1): UStar, with the long names of PAX and
 * GNU. It becomes a zip file, which can be read in any order and has nothing unpacked. That is too little to put a
 * library on every gateway for.
 */
final class Tarball {
    private static final int BLOCK = 512;
    private static final int MAX_NAME_BYTES = 64 << 10;
    private static final Pattern PAX_PATH = Pattern.compile("^\\d+ path=(.*)$", Pattern.MULTILINE);

    private Tarball() {}

    static boolean is(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] start = in.readNBytes(BLOCK);
            return isGzip(start)
                    || (start.length == BLOCK && text(start, 257, 6).strip().equals("ustar"));
        }
    }

    /** The message of a {@link ZipException} is for the user. */
    static Path asZip(Path tarball) throws IOException {
        Path zip = Files.createTempFile("tutti", ".zip");
        zip.toFile().deleteOnExit();
        try (InputStream file = new BufferedInputStream(Files.newInputStream(tarball));
                ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(zip)))) {
            file.mark(2);
            boolean gzip = isGzip(file.readNBytes(2));
            file.reset();
            out.setLevel(Deflater.BEST_SPEED);
            try (InputStream in = gzip ? new GZIPInputStream(file) : file) {
                copyEntries(in, out);
            }
        } catch (EOFException | NumberFormatException e) {
            throw new ZipException("this tarball is damaged or cut short; pack it again");
        }
        return zip;
    }

    private static void copyEntries(InputStream in, ZipOutputStream out) throws IOException {
        String longName = null;
        long bytes = 0;
        int entries = 0;
        for (byte[] header = block(in); header[0] != 0; header = block(in)) {
            long size = Long.parseUnsignedLong(text(header, 124, 12).strip(), 8);
            bytes += size;
            // Each file may come after a header of its own that holds its name.
            if (++entries > 2 * Zips.MAX_ENTRIES || bytes > Zips.MAX_BYTES) {
                throw new ZipException(
                        "the archive has more than 100,000 files or 16 GiB; serve large artifacts over HTTPS");
            }
            char kind = (char) header[156];
            if ((kind == 'L' || kind == 'x') && size <= MAX_NAME_BYTES) {
                String content = new String(in.readNBytes((int) size), UTF_8);
                Matcher path = PAX_PATH.matcher(content);
                longName = kind == 'L' ? content.replace("\0", "") : path.find() ? path.group(1) : null;
            } else {
                String name = longName != null ? longName : nameIn(header);
                longName = null;
                boolean regular = (kind == '0' || kind == 0) && !name.endsWith("/");
                if (regular) {
                    out.putNextEntry(new ZipEntry(inside(name)));
                } else if ("05g\0".indexOf(kind) < 0) {
                    throw new ZipException(
                            name + " in this tarball is no plain file; pack it with --dereference --hard-dereference");
                }
                copy(in, size, regular ? out : OutputStream.nullOutputStream());
            }
            in.skipNBytes(-size & (BLOCK - 1));
        }
    }

    private static String nameIn(byte[] header) {
        String folder = text(header, 257, 6).equals("ustar") ? text(header, 345, 155) : "";
        return (folder.isEmpty() ? "" : folder + "/") + text(header, 0, 100);
    }

    private static String inside(String name) throws ZipException {
        String path = Location.normalise(name);
        if (name.startsWith("/") || path.isEmpty() || (path + "/").startsWith("../")) {
            throw new ZipException(name + " in this tarball is outside its root; pack it again");
        }
        return path;
    }

    private static void copy(InputStream in, long size, OutputStream out) throws IOException {
        for (long left = size; left > 0; ) {
            byte[] part = in.readNBytes((int) Math.min(left, 64 << 10));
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

    private static String text(byte[] header, int start, int length) {
        return new String(header, start, length, UTF_8).split("\0", 2)[0];
    }
}
