package dev.tutti.agent.download;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.download.Setback.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;

/**
 * One try at the rest of a file. The draft's length is all the state there is, so a kill or a reboot is like a cut link.
 * An {@link IOException} from here is always the disk's.
 */
record Attempt(Dialler dialler, URI url, Path draft, Attempt.Meter meter) {
    private static final int BUFFER = 64 << 10;
    private static final int WHOLE = 200;
    private static final int PART = 206;
    private static final int BEYOND_THE_END = 416;
    private static final Pattern RANGE = Pattern.compile("bytes (\\d{1,18})-\\d+/(?:(\\d{1,18})|\\*)");

    /** Left free for the journal and the workloads. */
    private static final long RESERVE = 16 << 20;

    /** Hears of every buffer. */
    interface Meter {
        /** The total is negative if the server has not said. */
        void reached(long bytes, long total);
    }

    private interface Network<T> {
        T call() throws IOException, Setback;
    }

    /** Returns once the server has no more to give. */
    void run() throws IOException, Setback {
        Files.createDirectories(requireNonNull(draft.getParent()));
        try (FileChannel file = FileChannel.open(draft, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            boolean whole = false;
            while (!whole) {
                whole = extend(file);
            }
        } finally {
            dialler.hangUp();
        }
    }

    /** A server may send less than it was asked for. Returns whether the file is complete. */
    private boolean extend(FileChannel file) throws IOException, Setback {
        long held = file.size();
        HttpsURLConnection answer = over(() -> dialler.get(url, held));
        int status = over(answer::getResponseCode);
        long from = 0;
        long total = answer.getContentLengthLong();
        if (status == BEYOND_THE_END && held > 0) {
            return true;
        } else if (status == PART) {
            Matcher range = RANGE.matcher(String.valueOf(answer.getHeaderField("Content-Range")));
            if (!range.matches() || Long.parseLong(range.group(1)) > held) {
                file.truncate(0);
                throw new Setback(Kind.NETWORK, "the server sent another part than it was asked for");
            }
            from = Long.parseLong(range.group(1));
            total = range.group(2) != null ? Long.parseLong(range.group(2)) : total < 0 ? total : from + total;
        } else if (status != WHOLE) {
            throw Setback.ofStatus(status);
        }
        file.truncate(from).position(from);
        checkRoom(total - from);
        copy(over(answer::getInputStream), file, total);
        if (file.size() < total
                && (status == WHOLE || file.size() <= held || file.size() < from + answer.getContentLengthLong())) {
            throw new Setback(Kind.NETWORK, "the connection was cut");
        }
        return file.size() >= total;
    }

    private void copy(InputStream body, FileChannel file, long total) throws IOException, Setback {
        OutputStream out = Channels.newOutputStream(file);
        byte[] buffer = new byte[BUFFER];
        Network<Integer> next = () -> body.read(buffer);
        long size = file.size();
        for (int count = 0; count >= 0; count = over(next)) {
            if (total < 0) {
                checkRoom(count);
            }
            out.write(buffer, 0, count);
            size += count;
            meter.reached(size, total);
        }
    }

    private void checkRoom(long needed) throws Setback {
        long free = draft.toFile().getUsableSpace();
        if (needed > 0 && needed > free - RESERVE) {
            throw new Setback(Kind.FAULT, "the disk is too full: it needs " + megabytes(needed + RESERVE) + " free");
        }
    }

    static String megabytes(long bytes) {
        return Math.round(bytes / 1e6) + " MB";
    }

    private static <T> T over(Network<T> network) throws Setback {
        try {
            return network.call();
        } catch (IOException | RuntimeException e) {
            throw Setback.ofNetwork(e);
        }
    }
}
