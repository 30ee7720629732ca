package dev.tutti.cli;

import dev.tutti.client.RefusedException;
import dev.tutti.server.web.Door;
import dev.tutti.server.web.PemTls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where {@code serve} listens. */
final class ListenOptions {
    private static final Pattern ADDRESS = Pattern.compile("(?:([^:]+|\\[.+]):)?(\\d{1,5})");

    @Option(
            names = "--listen",
            paramLabel = "[HOST:]PORT",
            description = "Default: 127.0.0.1:8420. Port 0 takes a free one. Any but a loopback address needs TLS.")
    String listen = "8420";

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "Serve HTTPS with these certificates, in PEM.")
    @Nullable
    Path certificates;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Their private key, in PEM.")
    @Nullable
    Path key;

    @Option(
            names = "--behind-proxy",
            paramLabel = "URL",
            description = "The https address of a proxy in front, which provides TLS.")
    @Nullable
    URI proxy;

    Door door() throws IOException {
        if (proxy != null
                && !("https".equals(proxy.getScheme())
                        && proxy.getHost() != null
                        && proxy.toString().matches("[^@?#]*"))) {
            throw new RefusedException("--behind-proxy takes an address such as https://tutti.example.org");
        } else if ((certificates == null) != (key == null)) {
            throw new RefusedException("--tls-cert and --tls-key go together");
        }
        return new Door(address(), certificates == null || key == null ? null : PemTls.of(certificates, key), proxy);
    }

    private InetSocketAddress address() throws RefusedException {
        Matcher given = ADDRESS.matcher(listen);
        if (!given.matches() || Integer.parseInt(given.group(2)) > 0xffff) {
            throw new RefusedException(
                    "--listen takes a port, or an address such as 127.0.0.1:8420, not '" + listen + "'");
        }
        var address = new InetSocketAddress(
                given.group(1) == null ? "127.0.0.1" : given.group(1), Integer.parseInt(given.group(2)));
        if (address.isUnresolved()) {
            throw new RefusedException("--listen: there is no host '" + given.group(1) + "'");
        }
        return address;
    }
}
