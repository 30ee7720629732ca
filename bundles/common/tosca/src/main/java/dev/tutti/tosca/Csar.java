package dev.tutti.tosca;

import static dev.tutti.tosca.internal.load.Zips.MAX_BYTES;
import static dev.tutti.tosca.internal.load.Zips.MAX_ENTRIES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.load.Location;
import dev.tutti.tosca.internal.load.Origin;
import dev.tutti.tosca.internal.yaml.Encoding;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Packs and unpacks a template with its files (TOSCA 2.0 section 17). Both stream, and leave the stream open. */
public final class Csar {
    /** A local time, which a zip file stores the same in every zone. */
    private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    /**
     * The checksum of a template stands before it and at the archive's end, so any change alters both places. Beyond this
     * size the stream is flushed beside them, which lets it be cut there.
     */
    private static final int LARGE_TEMPLATE = 48 << 10;

    private static final String SIMPLE_META = "TOSCA-Metadata/" + Origin.META;
    private static final Pattern TOSCA_2 = Pattern.compile("tosca_definitions_version\\W+tosca_2_0");

    /** Opened twice for a stored entry, whose size and checksum come before its bytes. */
    private interface Content {
        InputStream open() throws IOException;
    }

    private interface Finder {
        Path find(String name) throws IOException;
    }

    private Csar() {}

    /**
     * The same content always gives the same bytes.
     *
     * @param files normalised paths under the root
     * @throws IOException also if one of the files is missing, or lies outside the root
     */
    public static void write(byte[] template, Path root, SortedSet<String> files, boolean compress, OutputStream out)
            throws IOException {
        write(template, name -> inside(root, name), files, compress, out);
    }

    /** The same for the artifacts of a model, some of which may be those of a profile. */
    public static void write(byte[] template, Model model, SortedSet<String> files, boolean compress, OutputStream out)
            throws IOException {
        write(template, name -> inside(model.rootOf(name), model.pathOf(name)), files, compress, out);
    }

    /** The same with an empty template, and nothing compressed. */
    public static void write(SortedMap<String, Path> files, OutputStream out) throws IOException {
        write(new byte[0], name -> requireNonNull(files.get(name)), new TreeSet<>(files.keySet()), false, out);
    }

    private static void write(
            byte[] template, Finder finder, SortedSet<String> files, boolean compress, OutputStream out)
            throws IOException {
        String entry = "service.yaml";
        while (collides(entry, files)) {
            entry = "_" + entry;
        }
        if (collides(Origin.META, files)) {
            throw new IOException("an artifact cannot be called " + Origin.META + "; rename it");
        }
        byte[] meta = meta("CSAR-Version: 2.0", entry);
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(leftOpen(out)))) {
            add(zip, Origin.META, compress, () -> new ByteArrayInputStream(meta));
            boolean apart = !compress && template.length > LARGE_TEMPLATE;
            Content text = () -> new ByteArrayInputStream(template);
            begin(zip, entry, compress, text);
            flushIf(apart, zip);
            fill(zip, text);
            for (String name : files) {
                Path file = finder.find(name);
                if (!Files.isRegularFile(file)) {
                    throw new NoSuchFileException(file.toString());
                }
                add(zip, name, compress, () -> Files.newInputStream(file));
            }
            flushIf(apart, zip);
        }
    }

    /**
     * Packs the files that a model was read from as they are, with a TOSCA.meta unless it has its own. The same content
     * always gives the same bytes.
     *
     * @param artifacts normalised paths under the root
     * @return the names of the entries
     * @throws IOException also if one of the files lies outside the root
     */
    public static SortedSet<String> writeAsWritten(Model model, Set<String> artifacts, OutputStream out)
            throws IOException {
        SortedMap<String, Content> entries = new TreeMap<>();
        for (String name :
                Stream.concat(model.files().stream(), artifacts.stream()).toList()) {
            Path file = inside(model.root(), name);
            entries.put(name, () -> Files.newInputStream(file));
        }
        if (!entries.containsKey(Origin.META) && !entries.containsKey(SIMPLE_META)) {
            String text = Encoding.decode(Files.readAllBytes(model.root().resolve(model.entry())));
            // Tools for the Simple Profile know only the older place and version (its section 6.2).
            boolean simple = !TOSCA_2.matcher(text).find();
            byte[] meta = meta(
                    simple ? "TOSCA-Meta-File-Version: 1.1\nCSAR-Version: 1.1" : "CSAR-Version: 2.0", model.entry());
            entries.put(simple ? SIMPLE_META : Origin.META, () -> new ByteArrayInputStream(meta));
        }
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(leftOpen(out)))) {
            for (Map.Entry<String, Content> entry : entries.entrySet()) {
                add(zip, entry.getKey(), true, entry.getValue());
            }
        }
        return new TreeSet<>(entries.keySet());
    }

    private static byte[] meta(String version, String entry) {
        return (version + "\nCreated-By: Tutti\nEntry-Definitions: " + entry + "\n").getBytes(UTF_8);
    }

    /**
     * Makes the folder if needed, and replaces no file in it. After a failure it holds a part of the archive.
     *
     * @throws IOException also if an entry would land outside the folder, or the archive is past the limits
     */
    public static void unpack(InputStream in, Path folder) throws IOException {
        unpack(in, folder, MAX_BYTES);
    }

    /** The same, with a limit of its own on the bytes that it unpacks to. */
    public static void unpack(InputStream in, Path folder, long mostBytes) throws IOException {
        Files.createDirectories(folder);
        int entries = 0;
        long bytes = 0;
        byte[] buffer = new byte[16 << 10];
        try (ZipInputStream zip = new ZipInputStream(leftOpen(in))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (++entries > MAX_ENTRIES) {
                    throw new ZipException("the archive has more than " + MAX_ENTRIES + " entries");
                } else if (entry.isDirectory()) {
                    continue;
                }
                Path file = inside(folder, entry.getName());
                Files.createDirectories(file.resolveSibling(""));
                try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
                    for (int read = zip.read(buffer); read >= 0; read = zip.read(buffer)) {
                        bytes += read;
                        if (bytes > mostBytes) {
                            throw new ZipException("the archive unpacks to more than "
                                    + (mostBytes >> 30 > 0 ? (mostBytes >> 30) + " GiB" : (mostBytes >> 20) + " MiB"));
                        }
                        out.write(buffer, 0, read);
                    }
                }
            }
        } catch (IllegalArgumentException e) {
            throw new ZipException("the archive has a name that is not UTF-8");
        }
        if (entries == 0) {
            throw new ZipException("this is not a CSAR: it has no entries");
        }
    }

    private static boolean collides(String name, Set<String> files) {
        return files.stream().anyMatch(file -> file.split("/", 2)[0].equalsIgnoreCase(name));
    }

    private static Path inside(Path root, String name) throws IOException {
        Location location = new Location(root, "", Location.normalise(name));
        if (name.startsWith("/") || location.path().isEmpty() || location.escapes()) {
            throw new IOException(name + " is outside the model's folder");
        }
        try {
            return location.file();
        } catch (InvalidPathException e) {
            throw new IOException(name + " cannot be a file's name here: " + e.getReason(), e);
        }
    }

    private static void flushIf(boolean wanted, OutputStream out) throws IOException {
        if (wanted) {
            out.flush();
        }
    }

    private static void add(ZipOutputStream zip, String name, boolean compress, Content content) throws IOException {
        begin(zip, name, compress, content);
        fill(zip, content);
    }

    private static void begin(ZipOutputStream zip, String name, boolean compress, Content content) throws IOException {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(FIXED_TIME);
        if (!compress) {
            try (CheckedInputStream in = new CheckedInputStream(content.open(), new CRC32())) {
                entry.setMethod(ZipEntry.STORED);
                entry.setSize(in.transferTo(OutputStream.nullOutputStream()));
                entry.setCrc(in.getChecksum().getValue());
            }
        }
        zip.putNextEntry(entry);
    }

    private static void fill(ZipOutputStream zip, Content content) throws IOException {
        try (InputStream in = content.open()) {
            in.transferTo(zip);
        }
        zip.closeEntry();
    }

    /** A zip stream has to be closed to free its native memory. */
    private static OutputStream leftOpen(OutputStream stream) {
        return new FilterOutputStream(stream) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
            }

            @Override
            public void close() throws IOException {
                flush();
            }
        };
    }

    private static InputStream leftOpen(InputStream stream) {
        return new FilterInputStream(stream) {
            @Override
            public void close() {}
        };
    }
}
