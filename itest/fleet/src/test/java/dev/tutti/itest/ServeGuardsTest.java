package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.broker.LoopbackPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Who gets an answer from {@code tutti serve}. */
class ServeGuardsTest extends FleetTest {

    @Test
    void onlyTheTokenOpensTheApiAndNoOtherSiteReachesIt() throws IOException {
        Path files = FLEET.home().resolve("organisations/dev/server");
        try (Served server = new Served(FLEET).live();
                Socket dawdler = new Socket(server.url.getHost(), server.url.getPort())) {
            dawdler.getOutputStream().write("GET / HTTP/1.1\r\nHo".getBytes(UTF_8));
            assertThat(server.url.getHost()).isEqualTo("127.0.0.1");
            assertThat(files.resolve("token")).hasContent(server.token);
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(files.resolve("token"))))
                    .isEqualTo("rw-------");

            String scraper =
                    "Bearer " + Files.readString(files.resolve("metrics-token")).strip();
            for (String path : List.of("/api/overview", "/api/instances", "/api/deployments/x/review", "/metrics")) {
                assertThat(status(server, server.withoutToken(path))).isEqualTo(401);
                assertThat(status(
                                server,
                                server.withoutToken(path).header("Authorization", "Bearer " + server.token + "0")))
                        .isEqualTo(401);
                assertThat(status(server, server.withoutToken(path).header("Authorization", scraper)))
                        .isEqualTo(path.equals("/metrics") ? 200 : 401);
            }
            assertThat(status(server, server.request("/api/overview").header("Origin", "https://example.org")))
                    .isEqualTo(403);
            assertThat(underName(server, "example.org")).startsWith("HTTP/1.1 421");
            assertThat(underName(server, "localhost:1")).startsWith("HTTP/1.1 200");

            assertThat(server.send(server.withoutToken("/"))
                            .headers()
                            .firstValue("Content-Security-Policy")
                            .orElseThrow())
                    .contains("default-src 'none'", "frame-ancestors 'none'")
                    .doesNotContain("unsafe");
            assertThat(status(server, server.withoutToken("/static/..%2FMETA-INF/MANIFEST.MF")))
                    .isEqualTo(404);
            assertThat(status(server, server.request("/api/deployments/none"))).isEqualTo(404);
            assertThat(status(server, server.request("/api/instances?limit=1001")))
                    .isEqualTo(400);
            assertThat(server.post("/api/overview", "").statusCode()).isEqualTo(405);
            assertThat(server.post("/api/deployments/x/approve", " ".repeat((1 << 20) + 1))
                            .statusCode())
                    .isEqualTo(413);

            String page = "/api/instances?q=(name%3Dnobody)";
            HttpResponse<String> first = server.send(server.request(page));
            assertThat(status(
                            server,
                            server.request(page + "&wait=1")
                                    .header(
                                            "If-None-Match",
                                            first.headers().firstValue("ETag").orElseThrow())))
                    .isEqualTo(304);
            assertThat(server.get("/api/instances?q=B@DEV").get("instances").column("name", "online"))
                    .containsOnlyKeys("b@dev");
            assertThat(server.get("/api/instances?offset=2&limit=1")
                            .get("instances")
                            .items())
                    .hasSize(1);
            assertThat(FLEET.tutti("serve", "--listen", server.url.getPort())
                            .exits(1)
                            .err())
                    .contains("cannot listen", "--listen");
            assertThat(server.log()).doesNotContain(server.token);
        }
    }

    @Test
    void anAddressBeyondLoopbackNeedsTls() throws IOException {
        assertThat(FLEET.tutti("serve", "--listen", "0.0.0.0:0").exits(1).err()).contains("in the clear", "--tls-cert");
        var bench = new Bench(folder);
        bench.sh("""
                for name in own other; do
                  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=tutti \\
                    -addext subjectAltName=IP:127.0.0.1 -keyout $name.key -out $name.pem
                done""");
        Path certificate = folder.resolve("own.pem");
        assertThat(FLEET.tutti("serve", "--tls-cert", certificate, "--tls-key", folder.resolve("other.key"))
                        .exits(1)
                        .err())
                .contains("other.key is not the key of");
        try (var server = new Served(FLEET, "--tls-cert", certificate, "--tls-key", folder.resolve("own.key"))) {
            assertThat(server.url.getScheme()).isEqualTo("https");
            assertThat(bench.sh(
                            "printf 'GET / HTTP/1.0\\r\\n\\r\\n' | openssl s_client -quiet -verify_return_error -CAfile own.pem -connect \"$1\" || true",
                            server.url.getAuthority()))
                    .contains("<title>Tutti</title>");
        }
    }

    @Test
    void behindAProxyItGoesByThatNameTooAndStillNeedsTheToken() throws IOException {
        int port = LoopbackPort.free();
        assertThat(FLEET.tutti("serve", "--behind-proxy", "http://tutti.example.org")
                        .exits(1)
                        .err())
                .contains("https://");
        try (var server =
                new Served(FLEET, "--listen", port, "--behind-proxy", "https://tutti.example.org:443/fleet")) {
            String token = "Authorization: Bearer " + server.token;
            String own = "Origin: https://tutti.example.org";
            assertThat(server.url).hasToString("https://tutti.example.org:443/fleet/");
            assertThat(ask(port, "/api/overview", "Host: tutti.example.org", own, token))
                    .startsWith("HTTP/1.1 200");
            assertThat(ask(port, "/api/overview", "Host: 127.0.0.1", own, token))
                    .startsWith("HTTP/1.1 200");
            assertThat(ask(port, "/api/overview", "Host: tutti.example.org", own))
                    .startsWith("HTTP/1.1 401");
            assertThat(ask(port, "/api/overview", "Host: tutti.example.org", "Origin: https://example.org", token))
                    .startsWith("HTTP/1.1 403");
            assertThat(ask(port, "/api/overview", "Host: example.org", token)).startsWith("HTTP/1.1 421");
        }
    }

    private static int status(Served server, HttpRequest.Builder request) {
        return server.send(request).statusCode();
    }

    /** As a browser asks once someone has pointed that name at this machine. */
    private static String underName(Served server, String host) throws IOException {
        return ask(server.url.getPort(), "/healthz", "Host: " + host);
    }

    private static String ask(int port, String path, String... headers) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write(("GET " + path + " HTTP/1.1\r\n" + String.join("\r\n", headers)
                                    + "\r\nConnection: close\r\n\r\n")
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
