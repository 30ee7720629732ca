package dev.tutti.agent.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.agent.secret.Mask;
import dev.tutti.protocol.document.JobOutput;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;

/** One stream of a job's output, as others may see it: capped, and with its secrets starred out. */
record Spool(Path file, Mask mask) {
    static final int PIECE = 32 << 10;
    private static final int BEGINNING = 300;

    static String beginningOf(Path file) throws IOException {
        return new String(read(file, 0, BEGINNING), UTF_8);
    }

    /** What follows a place while more may be written. It stops short of what may turn out to be a secret. */
    byte[] pieceFrom(int from) throws IOException {
        int first = Math.max(0, from - mask.reach());
        int last = Math.min(from + PIECE, JobOutput.CAP);
        byte[] around = read(file, first, Math.min(last + mask.reach(), JobOutput.CAP) - first);
        int end = Math.min(last - first, mask.settledIn(around));
        return end <= from - first ? new byte[0] : Arrays.copyOfRange(mask.over(around), from - first, end);
    }

    byte[] whole() throws IOException {
        return mask.overEnd(read(file, 0, JobOutput.CAP));
    }

    boolean isCut() {
        return file.toFile().length() > JobOutput.CAP;
    }

    private static byte[] read(Path file, int from, int length) throws IOException {
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            return Channels.newInputStream(channel.position(from)).readNBytes(length);
        } catch (NoSuchFileException tidiedAwayOrLostToAPowerCut) {
            return new byte[0];
        }
    }
}
