package dev.tutti.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.jr.ob.JSON;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Map;

/** One request, as its handler sees it. */
public final class Request {
    private static final int LARGEST_JSON = 1 << 20;

    private final HttpExchange exchange;
    private final Map<String, String> parts;

    Request(HttpExchange exchange, Map<String, String> parts) {
        this.exchange = exchange;
        this.parts = parts;
    }

    /** What stands in the place of <code>{name}</code> in the route's path. */
    public String part(String name) {
        return requireNonNull(parts.get(name));
    }

    /** Nothing, if there is none. */
    public String header(String name) {
        return requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
    }

    /** Nothing, if there is none. */
    public String query(String name) {
        for (String pair :
                requireNonNullElse(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
            if (pair.startsWith(name + "=")) {
                return URLDecoder.decode(pair.substring(name.length() + 1), UTF_8);
            }
        }
        return "";
    }

    public int number(String name, int fallback, int most) throws Refusal {
        String text = query(name);
        if (!text.isEmpty() && (!text.matches("\\d{1,9}") || Integer.parseInt(text) > most)) {
            throw new Refusal(400, name + " must be a whole number from 0 to " + most);
        }
        return text.isEmpty() ? fallback : Integer.parseInt(text);
    }

    /** Refuses one of more than so many bytes. */
    public byte[] body(int most) throws IOException {
        byte[] body = exchange.getRequestBody().readNBytes(most + 1);
        if (body.length > most) {
            throw new Refusal(413, "the body has more than " + most + " bytes");
        }
        return body;
    }

    public Map<String, Object> json() throws IOException {
        byte[] body = body(LARGEST_JSON);
        try {
            return requireNonNullElse(JSON.std.mapFrom(body), Map.of());
        } catch (IOException e) {
            throw new Refusal(400, "the body must be a JSON object");
        }
    }
}
