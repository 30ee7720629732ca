package dev.tutti.tosca;

import static dev.tutti.tosca.internal.load.Zips.MAX_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.load.Location;
import dev.tutti.tosca.internal.load.Origin;
import dev.tutti.tosca.internal.yaml.Encoding;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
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
import java.util.zip.ZipOutputStream;

/** Packs and unpacks a template with its files (TOSCA 2.0 section 17). Both stream, and leave the stream open. */
public final class Csar {
    /** A local time, which a zip file stores the same in every zone. */
    private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private static final String SIMPLE_META = "TOSCA-Metadata/" + Origin.META;
    private static final Pattern TOSCA_2 = Pattern.compile("tosca_definitions_version\\W+tosca_2_0");

    /** Opened twice for a stored entry, whose size and checksum come before its bytes. */
    private interface Content {
        InputStream open() throws IOException;
    }

    private enum Form {
        COMPRESSED,
        STORED,
        TEMPLATE_FIRST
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
        write(template, name -> inside(root, name), files, compress ? Form.COMPRESSED : Form.STORED, out);
    }

    /** The same, compressed, for the artifacts of a model, some of which may be those of a profile. */
    public static void write(byte[] template, Model model, SortedSet<String> files, OutputStream out)
            throws IOException {
        write(template, filesOf(model), files, Form.COMPRESSED, out);
    }

    /**
     * The same in a form that only {@link #unpack} reads, in which a change to the template alters no other byte. In a zip
     * file it would alter a checksum before the template, and another at the very end.
     *
     * <pre>NUL name NUL template NUL uncompressed-zip-of-the-rest</pre>
     */
    public static void writeForTransfer(byte[] template, Model model, SortedSet<String> files, OutputStream out)
            throws IOException {
        write(template, filesOf(model), files, Form.TEMPLATE_FIRST, out);
    }

    private static Finder filesOf(Model model) {
        return name -> inside(model.rootOf(name), model.pathOf(name));
    }

    /** The same with an empty template, and nothing compressed. */
    public static void write(SortedMap<String, Path> files, OutputStream out) throws IOException {
        write(new byte[0], name -> requireNonNull(files.get(name)), new TreeSet<>(files.keySet()), Form.STORED, out);
    }

    private static void write(byte[] template, Finder finder, SortedSet<String> files, Form form, OutputStream out)
            throws IOException {
        String entry = "service.yaml";
        while (collides(entry, files)) {
            entry = "_" + entry;
        }
        if (collides(Origin.META, files)) {
            throw new IOException("an artifact cannot be called " + Origin.META + "; rename it");
        }
        byte[] meta = meta("CSAR-Version: 2.0", entry);
        boolean compress = form == Form.COMPRESSED;
        if (form == Form.TEMPLATE_FIRST) {
            out.write(('\0' + entry + '\0').getBytes(UTF_8));
            out.write(template);
            out.write(0);
        }
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(leftOpen(out)))) {
            add(zip, Origin.META, compress, () -> new ByteArrayInputStream(meta));
            if (form != Form.TEMPLATE_FIRST) {
                add(zip, entry, compress, () -> new ByteArrayInputStream(template));
            }
            for (String name : files) {
                Path file = finder.find(name);
                if (!Files.isRegularFile(file)) {
                    throw new NoSuchFileException(file.toString());
                }
                add(zip, name, compress, () -> Files.newInputStream(file));
            }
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
        new Unpacking(folder, mostBytes).unpack(in);
    }

    private static boolean collides(String name, Set<String> files) {
        return files.stream().anyMatch(file -> file.split("/", 2)[0].equalsIgnoreCase(name));
    }

    static Path inside(Path root, String name) throws IOException {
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

    private static void add(ZipOutputStream zip, String name, boolean compress, Content content) throws IOException {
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
}
