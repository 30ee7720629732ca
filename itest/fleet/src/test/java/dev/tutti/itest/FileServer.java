package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.tutti.client.enrolment.Certificates;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Keys;
import dev.tutti.identity.MutualTls;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** An HTTPS server on loopback, whose files are made up as they are sent, and can be made to misbehave. */
final class FileServer implements AutoCloseable {
    private static final int BLOCK = 50_000;
    private static final AtomicInteger SEEDS = new AtomicInteger();
    private static final Certified ROOT = Certificates.root("files");

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpsServer server;

    FileServer(String address) throws IOException, GeneralSecurityException {
        this(address, Certificates.broker(ROOT, List.of(address)));
    }

    FileServer(String address, Certified certificate) throws IOException, GeneralSecurityException {
        server = HttpsServer.create(new InetSocketAddress(address, 0), 0);
        var nobody = new Fleet(List.of("none"), "", Map.of());
        server.setHttpsConfigurator(new HttpsConfigurator(MutualTls.broker(certificate, nobody)));
        server.setExecutor(threads);
        server.start();
    }

    static Certified certificateFor(String host) {
        return Certificates.broker(ROOT, List.of(host));
    }

    /** Writes a trust store, and returns the JVM option that names it. */
    static String trust(Path folder) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry("root", Keys.decodeCertificate(ROOT.chain().get(0)));
        try (OutputStream out = Files.newOutputStream(folder.resolve("trust.jks"))) {
            store.store(out, "changeit".toCharArray());
        }
        return "-Djavax.net.ssl.trustStore=" + folder.resolve("trust.jks");
    }

    static Path writeRoot(Path file) throws IOException {
        String base64 = ROOT.chain().get(0);
        return Files.writeString(file, "-----BEGIN CERTIFICATE-----\n" + base64 + "\n-----END CERTIFICATE-----\n");
    }

    /** Returns the URL of all that the handler answers. */
    String mount(String path, HttpHandler handler) {
        server.createContext(path, handler);
        return urlOf(path);
    }

    int port() {
        return server.getAddress().getPort();
    }

    Served serve(String name, long size) throws IOException, GeneralSecurityException {
        byte[] block = new byte[BLOCK];
        new Random(SEEDS.incrementAndGet()).nextBytes(block);
        return new Served(name, block, size);
    }

    Served serve(String name, String text) throws IOException, GeneralSecurityException {
        return new Served(name, text.getBytes(UTF_8), text.length());
    }

    /** Returns a URL that leads to another. */
    String redirect(String name, String target) {
        String path = "/moved" + SEEDS.incrementAndGet() + "/" + name;
        server.createContext(path, exchange -> {
            exchange.getResponseHeaders().set("Location", target);
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });
        return urlOf(path);
    }

    private String urlOf(String path) {
        return "https://" + server.getAddress().getHostString() + ":" + port() + path;
    }

    /** A block of bytes, repeated. */
    final class Served {
        final String url;
        final String checksum;
        final AtomicLong sent = new AtomicLong();

        /** The offset that each request has asked for. */
        final List<Long> offsets = new CopyOnWriteArrayList<>();

        /** The connection is cut there, once. */
        final AtomicLong cutAt = new AtomicLong(Long.MAX_VALUE);

        /** The connection falls silent there, once. */
        final AtomicLong stallAt = new AtomicLong(Long.MAX_VALUE);

        volatile int status = 200;
        volatile boolean ignoresRange;
        volatile long size;
        volatile String lastRequest = "";
        private final byte[] block;

        private Served(String name, byte[] block, long size) throws IOException, GeneralSecurityException {
            this.block = block;
            this.size = size;
            String path = "/files" + SEEDS.incrementAndGet() + "/" + name;
            url = urlOf(path);
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            write(new DigestOutputStream(OutputStream.nullOutputStream(), digest), 0, size, new AtomicLong());
            checksum = HexFormat.of().formatHex(digest.digest());
            server.createContext(path, this::answer);
        }

        String definition() {
            return definitionAt(url);
        }

        String definitionAt(String otherUrl) {
            return "{file: '%s', checksum: '%s', checksum_algorithm: SHA-256}".formatted(otherUrl, checksum);
        }

        private void answer(HttpExchange exchange) throws IOException {
            String range = exchange.getRequestHeaders().getFirst("Range");
            long asked = range == null ? 0 : Long.parseLong(range.replaceAll("\\D", ""));
            long from = ignoresRange ? 0 : asked;
            long total = size;
            offsets.add(asked);
            lastRequest = exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization");
            if (status != 200 || from >= total) {
                exchange.sendResponseHeaders(status != 200 ? status : 416, -1);
                exchange.close();
                return;
            } else if (from > 0) {
                exchange.getResponseHeaders().set("Content-Range", "bytes %d-%d/%d".formatted(from, total - 1, total));
            }
            exchange.sendResponseHeaders(from > 0 ? 206 : 200, total - from);
            long stall = stallAt.getAndSet(Long.MAX_VALUE);
            long end = Math.min(total, Math.min(stall, cutAt.getAndSet(Long.MAX_VALUE)));
            write(exchange.getResponseBody(), from, end, sent);
            if (end != stall) {
                // Short of the announced length, this throws, and the server drops the connection.
                exchange.getResponseBody().close();
            }
        }

        private void write(OutputStream out, long from, long end, AtomicLong count) throws IOException {
            for (long at = from; at < end; ) {
                int offset = (int) (at % block.length);
                int length = (int) Math.min(block.length - offset, end - at);
                out.write(block, offset, length);
                count.addAndGet(length);
                at += length;
            }
            out.flush();
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
