package dev.tutti.agent.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.tutti.agent.secret.Mask;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** What a node's operations and processes have written. They write to it themselves, so it is shortened in place. */
public record NodeLog(Path file, Mask mask) {
    static final int CAP = 512 << 10;
    private static final String DROPPED = "[earlier output was dropped]\n";
    private static final int USUAL_LINE = 128;
    private static final int CATCH_UPS = 8;
    private static final int LATE_BYTES = 4 << 10;

    /** Spelling out the time costs as much as writing the line. */
    private record Second(long sinceEpoch, String text) {
        private static volatile Second last = new Second(Long.MIN_VALUE, "");

        static Second now() {
            long now = Instant.now().getEpochSecond();
            Second known = last;
            if (known.sinceEpoch() != now) {
                known = new Second(now, Instant.ofEpochSecond(now).toString());
                last = known;
            }
            return known;
        }
    }

    /** The last lines from an offset on, within so many bytes. */
    public String tail(long from, int bytes, int lines) throws IOException {
        for (long guess = USUAL_LINE * (lines + 1L); ; guess *= 4) {
            byte[] end = end(from, (int) Math.min(guess, bytes));
            List<String> all = new String(end, UTF_8).lines().toList();
            // The first may be the rest of a line.
            if (all.size() > lines || end.length < guess || guess >= bytes) {
                return String.join("\n", all.subList(Math.max(0, all.size() - lines), all.size()));
            }
        }
    }

    long size() {
        return file.toFile().length();
    }

    public void note(String text) throws IOException {
        Path folder = requireNonNull(file.getParent());
        if (!folder.toFile().isDirectory()) {
            Files.createDirectories(folder);
        }
        try (var out = new FileOutputStream(file.toFile(), true)) {
            out.write(("[" + Second.now().text() + "] " + mask.over(text) + "\n").getBytes(UTF_8));
        }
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

    /** Writers go on appending, so the end is copied to the front, and what has come meanwhile after it. */
    private boolean shorten() throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
            long copied = channel.size();
            // The start of a secret at the very end stays as it is, or the rest would not be recognised when it comes.
            byte[] kept = read(channel, copied - CAP / 2, copied, mask::over);
            int length = channel.write(ByteBuffer.wrap(DROPPED.getBytes(UTF_8)), 0);
            length += channel.write(ByteBuffer.wrap(kept), length);
            for (int round = 0; round < CATCH_UPS && channel.size() > copied; round++) {
                long size = channel.size();
                boolean gap = size - copied > LATE_BYTES;
                byte[] late = gap
                        ? read(channel, size - LATE_BYTES, size, mask::over)
                        : read(channel, copied, size, UnaryOperator.identity());
                // A gap must not leave the first part of a secret behind.
                length = gap ? Math.max(DROPPED.length(), length - mask.reach()) : length;
                length += channel.write(ByteBuffer.wrap(late), length);
                copied = size;
            }
            channel.truncate(length);
        }
        return true;
    }

    private byte[] end(long from, int bytes) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            long size = channel.size();
            return read(channel, Math.max(from <= size ? from : 0, size - bytes), size, mask::overEnd);
        } catch (NoSuchFileException nothingWritten) {
            return new byte[0];
        }
    }

    private byte[] read(FileChannel channel, long start, long end, UnaryOperator<byte[]> masking) throws IOException {
        // A secret may begin before the part that is wanted.
        int lead = (int) Math.min(start, mask.reach());
        byte[] read = masking.apply(
                Channels.newInputStream(channel.position(start - lead)).readNBytes(lead + (int) (end - start)));
        return Arrays.copyOfRange(read, Math.min(lead, read.length), read.length);
    }
}
