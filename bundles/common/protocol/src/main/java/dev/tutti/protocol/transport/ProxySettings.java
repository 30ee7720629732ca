package dev.tutti.protocol.transport;

import dev.tutti.identity.Site;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code HTTPS_PROXY} and {@code NO_PROXY} say. As in curl, the lower-case names win. */
record ProxySettings(Map<String, String> environment) {
    /** A proxy would take these for itself. */
    private static final Set<String> THIS_MACHINE = Set.of("localhost", "127.0.0.1", "::1", "0:0:0:0:0:0:0:1");

    private static final Pattern IPV4 = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}");
    private static final Pattern NETWORK = Pattern.compile("(" + IPV4 + ")/(3[0-2]|[12]?\\d)");
    private static final int LAST_PORT = 0xffff;

    /** What the gateway's settings say takes the place of a variable. */
    ProxySettings under(Site site) {
        return new ProxySettings(Map.of(
                "https_proxy",
                Objects.requireNonNullElse(site.proxy(), variable("https_proxy")),
                "no_proxy",
                Objects.requireNonNullElse(site.noProxy(), variable("no_proxy"))));
    }

    /** Null if the server is to be dialled directly. */
    @Nullable
    URI proxyFor(String host, int port) throws ProxyException {
        String proxy = variable("https_proxy");
        String name = bare(host);
        boolean direct = proxy.isEmpty()
                || THIS_MACHINE.contains(name)
                || Stream.of(variable("no_proxy").split("[,\\s]+")).anyMatch(entry -> covers(bare(entry), name, port));
        return direct ? null : parse(proxy);
    }

    private static URI parse(String proxy) throws ProxyException {
        var unusable = new ProxyException(
                "HTTPS_PROXY must be of the form http://user:password@host:port, with special characters percent-encoded",
                true);
        try {
            var url = new URI(proxy.contains("://") ? proxy : "http://" + proxy);
            if (!"http".equalsIgnoreCase(url.getScheme()) || url.getHost() == null || url.getPort() > LAST_PORT) {
                throw unusable;
            }
            return url;
        } catch (URISyntaxException quotesThePassword) {
            throw unusable;
        }
    }

    private static boolean covers(String entry, String host, int port) {
        Matcher network = NETWORK.matcher(entry);
        if (network.matches()) {
            int hostBits = Integer.SIZE - Integer.parseInt(network.group(3));
            return IPV4.matcher(host).matches() && number(host) >> hostBits == number(network.group(1)) >> hostBits;
        }
        String domain = "." + entry.replaceFirst("^\\*?\\.", "");
        return entry.equals("*") || ("." + host).endsWith(domain) || ("." + host + ":" + port).endsWith(domain);
    }

    private static long number(String address) {
        return Stream.of(address.split("\\.")).mapToLong(Long::parseLong).reduce(0, (high, low) -> high << 8 | low);
    }

    private static String bare(String host) {
        return host.toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]|\\.$", "");
    }

    private String variable(String name) {
        String value = environment.getOrDefault(name, "");
        return (value.isBlank() ? environment.getOrDefault(name.toUpperCase(Locale.ROOT), "") : value).strip();
    }
}
