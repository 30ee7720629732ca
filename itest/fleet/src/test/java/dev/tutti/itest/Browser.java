package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Headless Chromium, through the few WebDriver calls that the tests need. It can reach loopback and nothing else. */
final class Browser implements AutoCloseable {
    static final String TAB = "\uE004";
    static final String ENTER = "\uE007";
    static final String ESCAPE = "\uE00C";
    static final String LEFT = "\uE012";
    static final String RIGHT = "\uE014";

    private static final int ATTEMPTS = 5;
    private static final Pattern PORT = Pattern.compile("started successfully on port (\\d+)");
    private static final List<String> FLAGS = List.of(
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--window-size=1440,900");

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Command driver;
    private String session = "";

    Browser(Path folder) throws IOException {
        driver = startDriver(folder);
        try {
            Matcher port = PORT.matcher(driver.outSoFar());
            assertThat(port.find()).as(driver.outSoFar()).isTrue();
            List<String> flags = new ArrayList<>(FLAGS);
            if (System.getProperty("user.name").equals("root")) {
                flags.add("--no-sandbox");
            }
            var wishes =
                    Map.of("goog:chromeOptions", Map.of("args", flags), "goog:loggingPrefs", Map.of("browser", "ALL"));
            session = "http://127.0.0.1:" + port.group(1) + "/session";
            session += "/"
                    + call("", Map.of("capabilities", Map.of("alwaysMatch", wishes)))
                            .text("sessionId");
        } catch (IOException | RuntimeException | AssertionError e) {
            driver.process().destroy();
            throw e;
        }
    }

    /** It takes a port that is free for IPv6, and gives up if that one is taken for IPv4. */
    private static Command startDriver(Path folder) throws IOException {
        for (int attempt = 1; ; attempt++) {
            var started = new Command(folder, List.of("chromedriver", "--port=0"));
            Await.until(() -> assertThat(started.outSoFar()).containsPattern(PORT + "\\.|Exiting"));
            if (attempt == ATTEMPTS || PORT.matcher(started.outSoFar()).find()) {
                return started;
            }
        }
    }

    void open(String url) {
        call("/url", Map.of("url", url));
    }

    /** What a JavaScript expression gives, as text. It can use the arguments as {@code arguments[0]} and so on. */
    String value(String expression, Object... arguments) {
        return String.valueOf(
                call("/execute/sync", Map.of("script", "return " + expression, "args", List.of(arguments)))
                        .value());
    }

    /** Of all the elements that match, a line each. */
    String text(String selector) {
        return value(
                "[...document.querySelectorAll(arguments[0])].map(each => each.textContent).join('\\n')", selector);
    }

    void awaitText(String selector, String... pieces) {
        Await.until(() -> assertThat(text(selector)).as(selector).contains(pieces));
    }

    void click(String selector) {
        Await.until(() -> {
            Tree found = call("/element", Map.of("using", "css selector", "value", selector));
            call("/element/" + ((Map<?, ?>) found.value()).values().iterator().next() + "/click", Map.of());
        });
    }

    /** Presses a key for each character, wherever the focus is. */
    void type(String keys) {
        List<Object> strokes = new ArrayList<>();
        for (String key : keys.chars().mapToObj(Character::toString).toList()) {
            List.of("keyDown", "keyUp").forEach(type -> strokes.add(Map.of("type", type, "value", key)));
        }
        call("/actions", Map.of("actions", List.of(Map.of("type", "key", "id", "keys", "actions", strokes))));
    }

    void prefer(String scheme) {
        var features = List.of(Map.of("name", "prefers-color-scheme", "value", scheme));
        call("/goog/cdp/execute", Map.of("cmd", "Emulation.setEmulatedMedia", "params", Map.of("features", features)));
    }

    /** What the console has shown since the last call, but for the statuses of answers. */
    List<String> complaints() {
        return call("/se/log", Map.of("type", "browser")).items().stream()
                .filter(entry -> entry.text("level").equals("SEVERE")
                        && !entry.text("source").equals("network"))
                .map(entry -> entry.text("message"))
                .toList();
    }

    private Tree call(String path, Map<String, ?> body) {
        try {
            HttpResponse<String> response = send(
                    path, HttpRequest.newBuilder().POST(HttpRequest.BodyPublishers.ofString(JSON.std.asString(body))));
            assertThat(response.statusCode())
                    .as("%s: %s", body, response.body())
                    .isEqualTo(200);
            return new Tree(JSON.std.anyFrom(response.body())).get("value");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private HttpResponse<String> send(String path, HttpRequest.Builder request) {
        return http.sendAsync(request.uri(URI.create(session + path)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    @Override
    public void close() {
        try {
            send("", HttpRequest.newBuilder().DELETE());
        } finally {
            driver.process().destroy();
            driver.result();
        }
    }
}
