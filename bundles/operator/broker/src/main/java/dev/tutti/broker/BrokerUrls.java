package dev.tutti.broker;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The URLs under which a fleet reaches its broker, and what follows from them. */
record BrokerUrls(List<URI> all) {
    private static final Map<String, Integer> USUAL_PORTS = Map.of("mqtts", 8883, "wss", 443);

    private static final int BRIDGE_PORT = 8884;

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
                .map(BrokerUrls::portOf)
                .findFirst();
    }

    private static int portOf(URI url) {
        return url.getPort() > 0 ? url.getPort() : requireNonNull(USUAL_PORTS.get(url.getScheme()));
    }

    /** The URLs at which this node and another dial each other: those that are given, or else beside their own. */
    List<String> bridgeTo(BrokerUrls other, List<String> given) {
        String here = all.get(0).getHost();
        String there = other.all.get(0).getHost();
        List<String> ends = given.isEmpty()
                ? List.of(
                        "mqtts://" + here + ":" + BRIDGE_PORT,
                        "mqtts://" + there + ":" + (here.equals(there) ? BRIDGE_PORT + 1 : BRIDGE_PORT))
                : given;
        List<URI> bridge = parse(ends).all;
        if (bridge.size() != 2
                || bridge.stream().anyMatch(end -> !end.getScheme().equals("mqtts") || end.getPort() < 0)) {
            throw new IllegalArgumentException(
                    "give --bridge twice, as mqtts://host:port: for this node, then for the other");
        }
        Set<String> taken = new HashSet<>();
        for (List<URI> listeners : List.of(all, other.all, bridge.subList(0, 1), bridge.subList(1, 2))) {
            for (String place : listeners.stream()
                    .map(url -> url.getHost() + ":" + portOf(url))
                    .distinct()
                    .toList()) {
                if (!taken.add(place)) {
                    throw new IllegalArgumentException(
                            place + " would be used twice; each node needs a port for --url, and another for --bridge");
                }
            }
        }
        refuseIfListeningOn(bridge.get(0));
        other.refuseIfListeningOn(bridge.get(1));
        return ends;
    }

    /** Whatever hosts they name, a node's listeners are all on one address. */
    private void refuseIfListeningOn(URI bridge) {
        if (USUAL_PORTS.keySet().stream().map(this::portOf).anyMatch(Optional.of(bridge.getPort())::equals)) {
            throw new IllegalArgumentException("the port of " + bridge
                    + " would be used twice; each node needs a port for --url, and another for --bridge");
        }
    }
}
