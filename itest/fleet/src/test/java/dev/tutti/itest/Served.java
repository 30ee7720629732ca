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
import java.time.Duration;
import java.util.stream.Stream;

/** A running {@code tutti serve}, on a free loopback port unless the arguments name one. */
final class Served implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** Ends in a slash. */
    final URI url;

    final String token;
    private final Command command;

    Served(LocalFleet fleet, Object... arguments) {
        this(fleet.home(), arguments);
    }

    /** Returns once it listens. */
    Served(Path home, Object... arguments) {
        command = Command.tutti(
                home,
                Stream.concat(Stream.of("serve", "--listen", "0"), Stream.of(arguments))
                        .toArray());
        try {
            Await.until(() -> assertThat(command.outSoFar().contains("\n")
                            || !command.process().isAlive())
                    .isTrue());
            String[] link = command.outSoFar().strip().split("Dashboard: |#token=", -1);
            assertThat(link).as(log()).hasSize(3);
            url = URI.create(link[1]);
            token = link[2];
        } catch (IOException | RuntimeException | AssertionError e) {
            close();
            throw new AssertionError(e);
        }
    }

    long pid() {
        return command.process().pid();
    }

    /** What it has written to standard error. */
    String log() {
        try {
            return command.errSoFar();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    HttpRequest.Builder withoutToken(String path) {
        return HttpRequest.newBuilder(url.resolve(path)).timeout(Duration.ofSeconds(60));
    }

    HttpRequest.Builder request(String path) {
        return withoutToken(path).header("Authorization", "Bearer " + token);
    }

    HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    HttpResponse<String> post(String path, String body) {
        return send(request(path).POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    /** JSON that must be there. */
    Tree get(String path) {
        HttpResponse<String> response = send(request(path));
        assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(200);
        try {
            return new Tree(JSON.std.anyFrom(response.body()));
        } catch (IOException e) {
            throw new AssertionError("not JSON: " + response.body(), e);
        }
    }

    /** Returns once it has heard the broker. */
    Served live() {
        Await.until(() -> get("/healthz"));
        return this;
    }

    @Override
    public void close() {
        command.process().destroy();
        command.result();
    }
}
