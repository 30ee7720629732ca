package dev.tutti.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.protocol.transport.Message;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** Lines of text followed by bytes. */
final class Frames {
    private Frames() {}

    static byte[] join(byte[] rest, Object... lines) {
        var frame = new ByteArrayOutputStream(rest.length + 2048);
        for (Object line : lines) {
            frame.writeBytes((line + "\n").getBytes(UTF_8));
        }
        frame.writeBytes(rest);
        return frame.toByteArray();
    }

    static String line(InputStream frame) throws IOException {
        var line = new ByteArrayOutputStream();
        for (int next = frame.read(); next != '\n'; next = frame.read()) {
            if (next < 0) {
                throw new IOException("it is not an envelope");
            }
            line.write(next);
        }
        return line.toString(UTF_8);
    }

    /** Nimbus's own is made for secrets, and slow on large content. */
    static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    static byte[] deflate(byte[] bytes) {
        if (bytes.length > Message.MAX_BYTES) {
            throw new IllegalArgumentException("a message of " + bytes.length + " bytes is over the limit of 4 MiB");
        }
        var packed = new ByteArrayOutputStream();
        try (var out = new DeflaterOutputStream(packed)) {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    static byte[] inflate(byte[] packed) throws IOException {
        try (var in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
            byte[] bytes = in.readNBytes(Message.MAX_BYTES);
            if (in.read() >= 0) {
                throw new IOException("it unpacks to more than 4 MiB");
            }
            return bytes;
        }
    }
}
