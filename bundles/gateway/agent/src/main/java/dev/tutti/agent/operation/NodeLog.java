package dev.tutti.agent.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.tutti.agent.secret.Mask;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** What a node's operations and processes have written. They write to it themselves, so it is shortened in place. */
public record NodeLog(Path file, Mask mask) {
    static final int CAP = 512 << 10;

    /** The last lines from an offset on, within so many bytes. */
    public String tail(long from, int bytes, int lines) throws IOException {
        List<String> all =
                new String(end(from, bytes, mask::overEnd), UTF_8).lines().toList();
        return String.join("\n", all.subList(Math.max(0, all.size() - lines), all.size()));
    }

    long size() {
        return file.toFile().length();
    }

    public void note(String text) throws IOException {
        if (!file.toFile().exists()) {
            Files.createDirectories(requireNonNull(file.getParent()));
        }
        Files.writeString(
                file,
                "[" + Instant.now().truncatedTo(ChronoUnit.SECONDS) + "] " + mask.over(text) + "\n",
                CREATE,
                APPEND);
    }

    /** Keeps the last half of the cap if the log has passed it, and returns whether it had. */
    boolean trim() throws IOException {
        if (size() <= CAP) {
            return false;
        }
        synchronized (NodeLog.class) {
            return size() <= CAP || shorten();
        }
    }

    /** Stars out the secrets in the file itself. Its writers only append, so they are not disturbed. */
    void scrub() throws IOException {
        if (mask.reach() == 0) {
            return;
        }
        synchronized (NodeLog.class) {
            try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
                long start = Math.max(0, channel.size() - 2L * CAP);
                byte[] written =
                        Channels.newInputStream(channel.position(start)).readNBytes(2 * CAP);
                byte[] masked = mask.over(written);
                int first = Arrays.mismatch(written, masked);
                if (first >= 0) {
                    Channels.newOutputStream(channel.position(start + first))
                            .write(masked, first, masked.length - first);
                }
            }
        }
    }

    private boolean shorten() throws IOException {
        // The start of a secret at the very end stays as it is, or the rest would not be recognised when it comes.
        byte[] kept = end(0, CAP / 2, mask::over);
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            channel.truncate(0);
        }
        var text = new ByteArrayOutputStream();
        text.writeBytes("[earlier output was dropped]\n".getBytes(UTF_8));
        text.writeBytes(kept);
        Files.write(file, text.toByteArray(), APPEND);
        return true;
    }

    private byte[] end(long from, int bytes, UnaryOperator<byte[]> masking) throws IOException {
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            long size = channel.size();
            long start = Math.max(from <= size ? from : 0, size - bytes);
            // A secret may begin before the part that is wanted.
            int lead = (int) Math.min(start, mask.reach());
            byte[] read = masking.apply(
                    Channels.newInputStream(channel.position(start - lead)).readNBytes(lead + bytes));
            return Arrays.copyOfRange(read, Math.min(lead, read.length), read.length);
        } catch (NoSuchFileException nothingWritten) {
            return new byte[0];
        }
    }
}
