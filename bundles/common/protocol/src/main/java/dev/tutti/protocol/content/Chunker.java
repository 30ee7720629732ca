package dev.tutti.protocol.content;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Cuts a stream where a rolling hash of its last bytes says so. A change, even one that shifts all that follows,
 * then alters only the chunks around it. The cuts are part of the format: other cuts would share no chunks.
 */
final class Chunker extends OutputStream {
    private static final int SMALLEST = 16 << 10;
    private static final int LARGEST = 128 << 10;
    private static final long ONE_IN_32_KIB = -1L << 49;
    private static final long[] GEAR = gear();

    private final Sink store;
    private final List<String> digests = new ArrayList<>();
    private final byte[] chunk = new byte[LARGEST];
    private int size;
    private long hash;

    /** Takes a chunk, and returns its digest. */
    interface Sink {
        String put(byte[] chunk) throws IOException;
    }

    Chunker(Sink store) {
        this.store = store;
    }

    private static long[] gear() {
        var random = new Random(1);
        long[] gear = new long[256];
        Arrays.setAll(gear, any -> random.nextLong());
        return gear;
    }

    @Override
    public void write(int value) throws IOException {
        chunk[size++] = (byte) value;
        hash = (hash << 1) + GEAR[value & 0xff];
        if (size == LARGEST || (size >= SMALLEST && (hash & ONE_IN_32_KIB) == 0)) {
            cut();
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int i = offset; i < offset + length; i++) {
            write(bytes[i]);
        }
    }

    /** Ends the chunk, for a writer who knows that what follows changes apart from what came before. */
    @Override
    public void flush() throws IOException {
        if (size > 0) {
            cut();
        }
    }

    List<String> finish() throws IOException {
        flush();
        return digests;
    }

    private void cut() throws IOException {
        digests.add(store.put(Arrays.copyOf(chunk, size)));
        size = 0;
    }
}
