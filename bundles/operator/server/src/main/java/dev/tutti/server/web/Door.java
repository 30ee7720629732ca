package dev.tutti.server.web;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.tutti.client.RefusedException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where the server listens, and under which names.
 *
 * @param proxy the address of a proxy in front, which provides TLS
 */
public record Door(
        InetSocketAddress address,
        @Nullable SSLContext tls,
        @Nullable URI proxy) {
    static final int MOST_CONNECTIONS = 256;

    /** Names that no DNS server can point elsewhere. */
    private static final Pattern LITERAL = Pattern.compile("localhost|\\d+(\\.\\d+){3}|\\[[0-9a-f:.]+]");

    /** The JDK's server takes its limits in no other way. Times are in seconds. */
    private static final Map<String, Object> LIMITS = Map.of(
            "jdk.httpserver.maxConnections",
            MOST_CONNECTIONS,
            "sun.net.httpserver.maxReqTime",
            20,
            "sun.net.httpserver.maxRspTime",
            120,
            "sun.net.httpserver.maxReqHeaderSize",
            32 << 10,
            "sun.net.httpserver.nodelay",
            true);

    HttpServer open() throws IOException {
        if (tls == null && proxy == null && !address.getAddress().isLoopbackAddress()) {
            throw new RefusedException(
                    "on " + address.getHostString()
                            + " the token would cross the network in the clear; pass --tls-cert and --tls-key, or --behind-proxy if a proxy provides TLS");
        }
        LIMITS.forEach((name, limit) -> System.setProperty(name, limit.toString()));
        try {
            if (tls == null) {
                return HttpServer.create(address, MOST_CONNECTIONS);
            }
            HttpsServer server = HttpsServer.create(address, MOST_CONNECTIONS);
            server.setHttpsConfigurator(new HttpsConfigurator(tls));
            return server;
        } catch (SocketException e) {
            throw new RefusedException("cannot listen on %s:%d: %s; choose another address with --listen"
                    .formatted(address.getHostString(), address.getPort(), e.getMessage()));
        }
    }

    String url(int port) throws IOException {
        if (proxy != null) {
            return proxy.toString().replaceFirst("/*$", "/");
        }
        String host = address.getAddress().isAnyLocalAddress()
                ? InetAddress.getLoopbackAddress().getHostName()
                : address.getHostString();
        return "%s://%s:%d/"
                .formatted(tls == null ? "http" : "https", host.contains(":") ? "[" + host + "]" : host, port);
    }

    /** Turns away what another site's page asks, also under a name that it has pointed at this machine. */
    void check(String host, String origin) throws Refusal {
        String name = host.replaceFirst(":\\d+$", "").toLowerCase(Locale.ROOT);
        // With TLS, the certificate settles which names are this server's.
        if (tls == null
                && !LITERAL.matcher(name).matches()
                && !name.equalsIgnoreCase(address.getHostString())
                && !(proxy != null && name.equalsIgnoreCase(proxy.getHost()))) {
            throw new Refusal(421, "this server does not go by that name; pass it with --behind-proxy");
        }
        String site = origin.replaceFirst("^https?://", "");
        if (!origin.isEmpty()
                && !site.equalsIgnoreCase(host)
                && !(proxy != null && site.equalsIgnoreCase(proxy.getAuthority().replaceFirst(":443$", "")))) {
            throw new Refusal(403, "requests from the pages of other sites are refused");
        }
    }
}
