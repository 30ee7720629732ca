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
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;

/**
 * An append-only file of entries, each on a line after its checksum and length. An entry counts whole or not at all.
 * One that a power cut or a full disk has torn spoils no other: the next begins with its own line break, and the length
 * of the one before keeps out the zeros that a power cut can leave in place of a line break.
 */
public final class Journal<T extends Record> {
    private static final int HEADER_LENGTH = 16;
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
                    byte[] json = jsonIn(line);
                    if (json.length > 0 && line.startsWith(header(json))) {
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
        var line = new ByteArrayOutputStream(json.length + HEADER_LENGTH + 1);
        line.writeBytes(("\n" + header(json)).getBytes(US_ASCII));
        line.writeBytes(json);
        return line.toByteArray();
    }

    private static byte[] jsonIn(String line) {
        byte[] bytes = line.getBytes(UTF_8);
        if (bytes.length < HEADER_LENGTH || !line.chars().limit(HEADER_LENGTH).allMatch(HexFormat::isHexDigit)) {
            return new byte[0];
        }
        long end = HEADER_LENGTH + HexFormat.fromHexDigitsToLong(line, HEADER_LENGTH / 2, HEADER_LENGTH);
        return Arrays.copyOfRange(bytes, HEADER_LENGTH, (int) Math.min(end, bytes.length));
    }

    private static String header(byte[] json) {
        var crc = new CRC32();
        crc.update(json);
        return HexFormat.of().toHexDigits((int) crc.getValue()) + HexFormat.of().toHexDigits(json.length);
    }
}
