package dev.tutti.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** Overhears the agent's log, so that the operator learns why a trial has failed without going to the gateway. */
final class Complaints extends OutputStream {
    private static final int MOST_BYTES = 16 << 10;
    private static final int MOST_LINES = 4;
    private static final int LONGEST_LINE = 300;

    private final PrintStream log = System.err;
    private @Nullable ByteArrayOutputStream heard;

    static Complaints overhearing() {
        var complaints = new Complaints();
        System.setErr(new PrintStream(complaints, true, UTF_8));
        return complaints;
    }

    synchronized void listen() {
        heard = new ByteArrayOutputStream();
    }

    /** The first lines since {@link #listen}, less stack frames, each after a line break. */
    synchronized String heard() {
        return requireNonNull(heard)
                .toString(UTF_8)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("\t"))
                .limit(MOST_LINES)
                .map(line -> "\n" + line.substring(0, Math.min(line.length(), LONGEST_LINE)))
                .collect(joining());
    }

    @Override
    public synchronized void write(byte[] bytes, int from, int length) {
        log.write(bytes, from, length);
        if (heard != null && heard.size() < MOST_BYTES) {
            heard.write(bytes, from, length);
        }
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }
}
