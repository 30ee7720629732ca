package dev.tutti.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.storage.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.Stream;

/** A document as its writer has signed it, out of its seal. Anyone who has the fleet file can check it. */
public record Signed(String topic, String header, String signature, String body) {
    public Signed {
        Stream.of(topic, header, signature, body).forEach(Objects::requireNonNull);
    }

    static Signed of(String topic, byte[] frame) throws IOException {
        var lines = new ByteArrayInputStream(frame);
        return new Signed(topic, Frames.line(lines), Frames.line(lines), new String(lines.readAllBytes(), UTF_8));
    }

    byte[] frame() {
        return Frames.join(body.getBytes(UTF_8), header, signature);
    }

    /** It is not to be believed until the signature has been checked. */
    public <T extends Record> T read(Class<T> document) throws IOException {
        return Json.readReceived(document, body.getBytes(UTF_8));
    }
}
