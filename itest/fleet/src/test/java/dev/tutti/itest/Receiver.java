package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** An HTTP server on loopback that keeps what is posted to it. */
final class Receiver implements AutoCloseable {
    /** Each as its path, a space and its body. */
    final List<String> posts = new CopyOnWriteArrayList<>();

    /** So many are answered with an error first. */
    final AtomicInteger failures = new AtomicInteger();

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    Receiver() throws IOException {
        server.createContext("/", exchange -> {
            try (exchange) {
                String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
                boolean fails = failures.getAndDecrement() > 0;
                if (!fails) {
                    posts.add(exchange.getRequestURI() + " " + body);
                }
                exchange.sendResponseHeaders(fails ? 500 : 200, -1);
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
