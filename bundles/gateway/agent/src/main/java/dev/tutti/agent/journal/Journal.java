package dev.tutti.agent.journal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;

/**
 * An append-only file of entries, each on a line with its checksum. An entry counts whole or not at all. It begins
 * with its line break, so that one torn by a power cut or a full disk spoils no other.
 */
public final class Journal<T extends Record> {
    private static final int CHECKSUM_LENGTH = 8;
    private static final long SLACK = 64 << 10;

    private final Disk disk;
    private final Path file;
    private final Class<T> type;
    private long size;
    private long compactSize;

    public Journal(Disk disk, Path file, Class<T> type) {
        this.disk = disk;
        this.file = file;
        this.type = type;
    }

    /** Throws {@link UnknownFormatException} rather than pass over what another release wrote. */
    public List<T> read() throws IOException {
        List<T> entries = new ArrayList<>();
        if (Files.exists(file)) {
            // The last run may have died before its sync, and what is read now will be acted on.
            disk.append(file, new byte[0]);
            size = Files.size(file);
            try (BufferedReader lines = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    byte[] json = line.substring(Math.min(CHECKSUM_LENGTH, line.length()))
                            .getBytes(UTF_8);
                    if (json.length > 0 && line.startsWith(checksum(json))) {
                        entries.add(Json.read(type, json));
                    }
                }
            }
        }
        return entries;
    }

    /** Returns once the entry is safe. */
    public void append(T entry) throws IOException {
        byte[] line = line(entry);
        disk.append(file, line);
        size += line.length;
    }

    /** Whether so much has been appended that it pays to {@link #compact}. */
    public boolean isBloated() {
        return size > 3 * compactSize + SLACK;
    }

    /** Replaces all entries by ones that say the same. */
    public void compact(List<T> entries) throws IOException {
        var lines = new ByteArrayOutputStream();
        entries.forEach(entry -> lines.writeBytes(line(entry)));
        // If there is no room for it now, it is not tried again with each entry.
        compactSize = size;
        disk.replace(file, lines.toByteArray());
        size = lines.size();
        compactSize = size;
    }

    /** Starts afresh, and keeps the file beside the new one for whoever wants to look into it. */
    public void setAside() throws IOException {
        disk.publish(file, file.resolveSibling(file.getFileName() + ".damaged"));
        size = 0;
    }

    private static byte[] line(Record entry) {
        byte[] json = Json.write(entry);
        var line = new ByteArrayOutputStream(json.length + CHECKSUM_LENGTH + 1);
        line.writeBytes(("\n" + checksum(json)).getBytes(US_ASCII));
        line.writeBytes(json);
        return line.toByteArray();
    }

    private static String checksum(byte[] json) {
        var crc = new CRC32();
        crc.update(json);
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
