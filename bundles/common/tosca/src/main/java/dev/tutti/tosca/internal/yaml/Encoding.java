package dev.tutti.tosca.internal.yaml;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;

/** Turns bytes into text, in the encoding that their start shows (YAML 1.2 section 5.2). */
public final class Encoding {
    private Encoding() {}

    /** With no byte order mark, and with line feeds alone. What cannot be decoded becomes U+FFFD. */
    public static String decode(byte[] bytes) {
        return tidy(new String(bytes, of(bytes)));
    }

    /** Where in the decoded text the first byte is that could not be decoded; -1 if there is none. */
    static int firstFault(byte[] bytes) {
        CharBuffer sound = CharBuffer.allocate(bytes.length);
        boolean faulty = of(bytes)
                .newDecoder()
                .decode(ByteBuffer.wrap(bytes), sound, true)
                .isError();
        return faulty ? tidy(sound.flip().toString()).length() : -1;
    }

    static Charset of(byte[] bytes) {
        int first = pair(bytes, 0);
        int second = pair(bytes, 2);
        if (first == 0 || second == 0) {
            return Charset.forName(first == 0 ? "UTF-32BE" : "UTF-32LE");
        } else if (first == 0xFEFF || (first & 0xFF00) == 0) {
            return UTF_16BE;
        }
        return first == 0xFFFE || (first & 0xFF) == 0 ? UTF_16LE : UTF_8;
    }

    private static int pair(byte[] bytes, int at) {
        return at + 1 < bytes.length ? (bytes[at] & 0xFF) << 8 | (bytes[at + 1] & 0xFF) : -1;
    }

    private static String tidy(String text) {
        String unmarked = text.startsWith("\uFEFF") ? text.substring(1) : text;
        return unmarked.indexOf('\r') < 0
                ? unmarked
                : unmarked.replace("\r\n", "\n").replace('\r', '\n');
    }
}
