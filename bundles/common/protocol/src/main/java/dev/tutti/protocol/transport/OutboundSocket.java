package dev.tutti.protocol.transport;

import dev.tutti.identity.Site;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A socket that goes through the site's HTTP proxy, if the settings or the environment name one. The proxy then looks the server up,
 * since such a site often has no DNS for the world outside.
 */
public final class OutboundSocket extends Socket {
    private static final int HTTP_PORT = 80;

    private static volatile Supplier<Site> site = () -> Site.NONE;

    public OutboundSocket() {
        super(Proxy.NO_PROXY);
    }

    /** For the whole process, as the environment is. It is asked before each connection. */
    public static void follow(Supplier<Site> settings) {
        site = settings;
    }

    /** The proxy that a connection to this server would go through now; null for none. */
    public static @Nullable URI proxyFor(String host, int port) throws ProxyException {
        return new ProxySettings(System.getenv()).under(site.get()).proxyFor(host, port);
    }

    /** Takes an address that need not be resolved. */
    @Override
    public void connect(SocketAddress address, int timeout) throws IOException {
        var server = (InetSocketAddress) address;
        String host = server.getHostString();
        Site here = site.get();
        URI proxy = new ProxySettings(System.getenv()).under(here).proxyFor(host, server.getPort());
        if (proxy == null) {
            super.connect(new InetSocketAddress(host, server.getPort()), timeout);
        } else {
            boolean bareIpv6 = host.contains(":") && !host.startsWith("[");
            tunnel(
                    proxy,
                    (bareIpv6 ? "[" + host + "]" : host) + ":" + server.getPort(),
                    timeout,
                    here.proxy() == null ? "HTTPS_PROXY" : "the proxy of agent.yaml");
        }
    }

    private void tunnel(URI proxy, String server, int timeout, String setting) throws IOException {
        int port = proxy.getPort() < 0 ? HTTP_PORT : proxy.getPort();
        String name = "the proxy " + proxy.getHost() + ":" + port;
        List<String> request = new ArrayList<>(List.of("CONNECT " + server + " HTTP/1.1", "Host: " + server));
        if (proxy.getUserInfo() != null) {
            request.add("Proxy-Authorization: " + HttpHead.basic(proxy.getUserInfo()));
        }
        int status;
        try {
            super.connect(new InetSocketAddress(proxy.getHost(), port), timeout);
            int usual = getSoTimeout();
            setSoTimeout(timeout);
            status = HttpHead.exchange(this, request).status();
            setSoTimeout(usual);
        } catch (IOException e) {
            String why = e instanceof UnknownHostException ? "unknown host" : String.valueOf(e.getMessage());
            throw new ProxyException(name + " cannot be reached: " + why.toLowerCase(Locale.ROOT), false);
        }
        if (status / 100 != 2) {
            throw new ProxyException(name + " " + words(status, proxy, server, setting), status / 100 != 5);
        }
    }

    private static String words(int status, URI proxy, String server, String setting) {
        if (status == 401 || status == 407) {
            return proxy.getUserInfo() == null
                    ? "wants a user and password: give them in " + setting
                    : "does not accept the user and password in " + setting;
        }
        return (status / 100 == 5 ? "cannot reach " : "does not allow connections to ") + server + " (HTTP " + status
                + ")";
    }
}
