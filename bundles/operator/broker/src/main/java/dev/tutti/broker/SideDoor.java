package dev.tutti.broker;

import dev.tutti.client.enrolment.Certificates;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.MutualTls;
import dev.tutti.protocol.transport.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;

/**
 * A listener of Mosquitto's for its keeper, or for the other node of a pair. It trusts one root that is trusted nowhere
 * else, and has rules of its own. So no organisation gets in, and no name on another listener has its rights.
 */
record SideDoor(Certified root, URI url) {
    static final String USER = "keeper";

    /** On loopback, with a root for one run. */
    static SideDoor open() throws IOException {
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new SideDoor(Certificates.root("keeper"), URI.create("mqtts://127.0.0.1:" + free.getLocalPort()));
        }
    }

    String host() {
        return new BrokerUrls(List.of(url)).hosts().get(0);
    }

    /** Writes its files, and returns its part of Mosquitto's configuration. */
    String listenerIn(Path folder, String bind, String rules) throws IOException {
        Path files = Mosquitto.writeTls(folder, Certificates.broker(root, List.of(host())), root.chain());
        Mosquitto.writeRules(files, "user " + USER + "\n" + rules);
        return Mosquitto.listener(files, bind, url.getPort(), "mqtt");
    }

    Certified newKey() {
        return Certificates.client(root, USER);
    }

    Transport.Dial dial() throws IOException {
        var own = new Fleet(List.of(url.toString()), root.chain().get(0), Map.of());
        try {
            return new Transport.Dial(url, MutualTls.client(newKey(), own), null);
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot make a key for " + url + ": " + e.getMessage(), e);
        }
    }
}
