package dev.tutti.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** What a request is answered with. */
@SuppressWarnings("ArrayRecordComponent") // It is sent, and never compared.
public record Response(int status, Map<String, String> headers, byte[] body) {
    private static final JSON WRITER = JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES);

    public static Response of(String contentType, byte[] body) {
        return new Response(200, Map.of("Content-Type", contentType), body);
    }

    public static Response text(String text) {
        return of("text/plain; charset=utf-8", text.getBytes(UTF_8));
    }

    /** From maps, lists, text, numbers and booleans. */
    public static Response json(Object value) throws IOException {
        return of("application/json", WRITER.asBytes(value));
    }

    static Response error(int status, String message) throws IOException {
        return json(Map.of("error", message)).withStatus(status);
    }

    public Response withStatus(int status) {
        return new Response(status, headers, body);
    }

    public Response withHeader(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, value);
        return new Response(status, more, body);
    }
}
