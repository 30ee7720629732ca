package dev.tutti.gogo.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tutti.terminal.wire.Answer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What one command has printed and its shell has not yet fetched, and how the command has ended. */
final class Transcript {
    private static final int MOST_MIB = 2;

    /** Even if every character had to be escaped, two pages would fit an answer. */
    private static final int PAGE = 40 << 10;

    /** Each answer costs the agent two syncs, so a trickle is gathered. */
    private static final Duration GATHER = Duration.ofMillis(500);

    private final Pending out = new Pending();
    private final Pending err = new Pending();
    private final Allowance forUser = new Allowance();
    private final Allowance forStages = new Allowance();
    private @Nullable String failure;
    private boolean settled;
    private int readers;
    private long readAt = System.nanoTime();

    PrintStream out() {
        return forUser.of(out);
    }

    PrintStream err() {
        return forUser.of(err);
    }

    /** Counts what goes into a pipe, a file or a variable too. */
    PrintStream metered(PrintStream stream) {
        return forStages.of(stream);
    }

    /** {@code why} is empty for a success. Only the first end counts. */
    synchronized void end(String why) {
        if (failure == null) {
            failure = why;
            notifyAll();
        }
    }

    /** Ends the command, and frees what has not been fetched. */
    synchronized void drop(String why) {
        failure = why;
        settled = true;
        out.free();
        err.free();
        notifyAll();
    }

    /** Waits for the command's end, and then for its shell to fetch the rest. Either is given up if nobody asks. */
    void watch(Duration unattended, Runnable atEnd) throws InterruptedException {
        try {
            awaitWhileAttended(unattended, this::hasEnded);
        } finally {
            atEnd.run();
        }
        awaitWhileAttended(unattended, () -> settled);
    }

    private synchronized void awaitWhileAttended(Duration unattended, BooleanSupplier condition)
            throws InterruptedException {
        while (!await(unattended, condition)) {
            if (readers == 0 && System.nanoTime() - readAt >= unattended.toNanos()) {
                drop("given up, since the shell had fallen silent");
            }
        }
    }

    synchronized Answer next(Duration patience) throws InterruptedException {
        readers++;
        try {
            if (await(patience, () -> hasEnded() || out.size() + err.size() > 0)) {
                await(GATHER, () -> hasEnded() || out.size() >= PAGE);
            }
        } finally {
            readers--;
            readAt = System.nanoTime();
        }
        String printed = out.page();
        String complaints = err.page();
        String result = out.size() + err.size() == 0 ? failure : null;
        if (result != null) {
            drop(result);
        }
        return new Answer(printed, complaints, result != null, result == null ? "" : result, null);
    }

    private synchronized boolean hasEnded() {
        return failure != null;
    }

    private synchronized boolean await(Duration patience, BooleanSupplier condition) throws InterruptedException {
        long until = System.nanoTime() + patience.toNanos();
        while (!condition.getAsBoolean() && until - System.nanoTime() > 0) {
            NANOSECONDS.timedWait(this, until - System.nanoTime());
        }
        return condition.getAsBoolean();
    }

    private final class Allowance {
        private long left = MOST_MIB << 20;

        PrintStream of(OutputStream target) {
            OutputStream counting = new OutputStream() {
                @Override
                public void write(int value) throws IOException {
                    write(new byte[] {(byte) value}, 0, 1);
                }

                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    spend(length);
                    target.write(bytes, offset, length);
                }
            };
            return new PrintStream(counting, false, UTF_8);
        }

        /** A PrintStream would swallow an IOException, and an endless printer would go on. */
        private void spend(int length) {
            synchronized (Transcript.this) {
                left -= length;
                if (left < 0) {
                    end("stopped, since it has printed more than " + MOST_MIB + " MiB");
                }
                if (hasEnded()) {
                    throw new CancellationException();
                }
            }
        }
    }

    private final class Pending extends ByteArrayOutputStream {
        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The transcript's lock is always taken first.
        public void write(byte[] bytes, int offset, int length) {
            synchronized (Transcript.this) {
                super.write(bytes, offset, length);
                Transcript.this.notifyAll();
            }
        }

        void free() {
            buf = new byte[0];
            count = 0;
        }

        /** It does not end within a character that more bytes may follow. */
        String page() {
            int end = Math.min(count, PAGE);
            if (end < count || !hasEnded()) {
                int start = end - 1;
                while (start > 0 && end - start < 4 && (buf[start] & 0xC0) == 0x80) {
                    start--;
                }
                // A first byte has as many leading ones as its character has bytes.
                if (start >= 0 && Integer.numberOfLeadingZeros(~buf[start] << 24) > end - start) {
                    end = start;
                }
            }
            String page = new String(buf, 0, end, UTF_8);
            count -= end;
            System.arraycopy(buf, end, buf, 0, count);
            return page;
        }
    }
}
