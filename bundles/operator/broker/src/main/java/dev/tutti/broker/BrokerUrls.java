package dev.tutti.broker;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The URLs under which a fleet reaches its broker, and what follows from them. */
record BrokerUrls(List<URI> all) {
    private static final Map<String, Integer> USUAL_PORTS = Map.of("mqtts", 8883, "wss", 443);

    static BrokerUrls parse(List<String> texts) {
        return new BrokerUrls(texts.stream().map(BrokerUrls::parse).toList());
    }

    private static URI parse(String text) {
        String mend = "'" + text + "' is not a broker's URL; write mqtts://host:port or wss://host:port/mqtt";
        URI url;
        try {
            url = URI.create(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(mend, e);
        }
        if (!USUAL_PORTS.containsKey(String.valueOf(url.getScheme()))
                || url.getHost() == null
                || url.getUserInfo() != null
                || url.getPort() == 0
                || url.getPort() > 65_535) {
            throw new IllegalArgumentException(mend);
        } else if (List.of("0.0.0.0", "[::]").contains(url.getHost())) {
            throw new IllegalArgumentException("gateways cannot dial " + url.getHost()
                    + "; give the host's name in the URL, and that address to --bind");
        }
        return url;
    }

    List<String> hosts() {
        return all.stream()
                .map(url -> url.getHost().replaceAll("[\\[\\]]", ""))
                .distinct()
                .toList();
    }

    /** A broker that is only for this machine listens on nothing else. */
    String usualBind() {
        List<String> hosts = hosts();
        if (hosts.stream().allMatch(host -> host.matches("localhost|127(\\.\\d+){3}|::1"))) {
            return hosts.get(0);
        }
        return hosts.stream().anyMatch(host -> host.contains(":")) ? "::" : "0.0.0.0";
    }

    /** That of the first URL with this scheme. */
    Optional<Integer> portOf(String scheme) {
        return all.stream()
                .filter(url -> url.getScheme().equals(scheme))
                .map(url -> url.getPort() > 0 ? url.getPort() : requireNonNull(USUAL_PORTS.get(scheme)))
                .findFirst();
    }
}
