package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;

/** A bare repository, and a working copy in which the real git makes commits for it. */
final class GitRepository {
    final Path bare;
    final Path work;

    GitRepository(Path folder) throws IOException {
        bare = folder.resolve("origin.git");
        work = Files.createDirectories(folder.resolve("work"));
        sh("""
                git init -q --bare -b trunk "$1"
                git init -q -b trunk
                git remote add origin "$1"
                git config user.name deployer
                git config user.email deployer@example.org
                echo /stage > .git/info/exclude
                """, bare);
    }

    String sh(String script, Object... arguments) {
        String isolated = "export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GNUPGHOME=\"$PWD/../gnupg\"\n";
        return new Bench(work).sh(isolated + script, arguments).strip();
    }

    GitRepository manifest(String text) throws IOException {
        Files.writeString(work.resolve("tutti.yaml"), text);
        return this;
    }

    /** Commits all that has changed, pushes, and returns the commit. */
    String commit(String message) {
        return push("git add -A; git commit -q --allow-empty -m \"$1\"", message);
    }

    /** Pushes whatever a script makes of the branch. */
    String push(String script, Object... arguments) {
        return sh("{\n" + script + "\n} >&2\ngit push -q --force origin HEAD:trunk; git rev-parse HEAD", arguments);
    }

    /** Serves it with git http-backend, to those who have the token, and returns its URL. */
    String serveOn(FileServer server, String token) {
        String login = "Basic " + Base64.getEncoder().encodeToString(("git:" + token).getBytes(UTF_8));
        return server.mount("/origin.git", exchange -> {
            try (exchange) {
                if (login.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
                    runBackend(exchange);
                } else {
                    exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"git\"");
                    exchange.sendResponseHeaders(401, -1);
                }
            }
        });
    }

    private void runBackend(HttpExchange exchange) throws IOException {
        var builder = new ProcessBuilder("git", "http-backend");
        Map<String, String> cgi = builder.environment();
        cgi.put("GIT_PROJECT_ROOT", bare.getParent().toString());
        cgi.put("GIT_HTTP_EXPORT_ALL", "1");
        cgi.put("REQUEST_METHOD", exchange.getRequestMethod());
        cgi.put("PATH_INFO", exchange.getRequestURI().getPath());
        cgi.put("QUERY_STRING", Objects.toString(exchange.getRequestURI().getRawQuery(), ""));
        Map.of(
                        "CONTENT_TYPE",
                        "Content-Type",
                        "HTTP_CONTENT_ENCODING",
                        "Content-Encoding",
                        "GIT_PROTOCOL",
                        "Git-Protocol")
                .forEach((variable, header) -> cgi.put(
                        variable, Objects.toString(exchange.getRequestHeaders().getFirst(header), "")));
        Process backend = builder.start();
        try (OutputStream in = backend.getOutputStream()) {
            exchange.getRequestBody().transferTo(in);
        }
        String[] answer = new String(backend.getInputStream().readAllBytes(), ISO_8859_1).split("\r\n\r\n", 2);
        answer[0]
                .lines()
                .map(line -> line.split(": ", 2))
                .forEach(header -> exchange.getResponseHeaders().set(header[0], header[1]));
        exchange.sendResponseHeaders(200, answer[1].length());
        exchange.getResponseBody().write(answer[1].getBytes(ISO_8859_1));
    }
}
