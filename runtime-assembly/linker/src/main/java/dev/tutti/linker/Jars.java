package dev.tutti.linker;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Jars as maps from names to content. The same content always gives the same bytes. */
final class Jars {
    private static final LocalDateTime TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    /** The same as a Unix time, in the extra field "UT". It spares whoever asks for the time loading the time zones. */
    private static final String UNIX_TIME = "555405000180436d38";

    private Jars() {}

    static Map<String, byte[]> read(Path jar) throws IOException {
        var files = new LinkedHashMap<String, byte[]>();
        try (var zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                files.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
            }
        }
        return files;
    }

    /** Stored, a class needs no inflater, and a package's tar.gz is smaller. */
    static void write(Path jar, Map<String, byte[]> files) throws IOException {
        try (var zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            zip.setMethod(ZipEntry.STORED);
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                zip.putNextEntry(entryFor(file.getKey(), file.getValue()));
                zip.write(file.getValue());
            }
        }
    }

    private static ZipEntry entryFor(String name, byte[] content) {
        var checksum = new CRC32();
        checksum.update(content);
        var entry = new ZipEntry(name);
        entry.setCrc(checksum.getValue());
        entry.setSize(content.length);
        entry.setTimeLocal(TIME);
        if (name.startsWith("OSGI-INF/")) {
            entry.setExtra(HexFormat.of().parseHex(UNIX_TIME));
        }
        return entry;
    }
}
