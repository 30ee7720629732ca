package dev.tutti.fuzz;

import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.List;

/** The fuzzer's bytes, read as decisions. Once they are used up, each is the first. */
final class Choices {
    private final ByteArrayInputStream bytes;

    Choices(byte[] input) {
        bytes = new ByteArrayInputStream(input);
    }

    boolean remain() {
        return bytes.available() > 0;
    }

    int below(int bound) {
        int number = Math.max(0, bytes.read());
        return (bound > 256 ? number << 8 | Math.max(0, bytes.read()) : number) % bound;
    }

    <T> T among(List<T> options) {
        return options.get(below(options.size()));
    }

    byte[] bytes() {
        byte[] some = new byte[below(24)];
        return Arrays.copyOf(some, Math.max(0, bytes.read(some, 0, some.length)));
    }
}
