package dev.tutti.server.web;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The dashboard's own files. They say nothing of the fleet, so they need no token. */
public final class Pages {
    private static final Pattern FILE = Pattern.compile("(?:[a-z]+/)?[a-z-]+\\.([a-z]+)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    private Pages() {}

    public static void mount(Web web) {
        web.routeWithoutToken("GET", "/", request -> file("index.html"));
        web.routeWithoutToken("GET", "/static/{file}", request -> file(request.part("file")));
        web.routeWithoutToken(
                "GET", "/static/{folder}/{file}", request -> file(request.part("folder") + "/" + request.part("file")));
    }

    private static Response file(String name) throws IOException {
        Matcher parts = FILE.matcher(name);
        String type = parts.matches() ? TYPES.get(parts.group(1)) : null;
        try (InputStream content = type == null ? null : Pages.class.getResourceAsStream("/dashboard/" + name)) {
            if (type == null || content == null) {
                throw new Refusal(404, "there is nothing at this address");
            }
            return Response.of(type, content.readAllBytes());
        }
    }
}
