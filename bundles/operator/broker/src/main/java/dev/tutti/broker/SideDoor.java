package dev.tutti.broker;

import dev.tutti.client.enrolment.Certificates;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.MutualTls;
import dev.tutti.protocol.transport.Link;
import dev.tutti.protocol.transport.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;

/**
 * A listener on loopback, through which {@link MosquittoKeeper} reads the directories. Its root is made for one run and
 * trusted nowhere else, so the keeper needs no organisation's credentials.
 */
record SideDoor(Certified root, int port) {
    private static final String HOST = "127.0.0.1";

    static SideDoor open() throws IOException {
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new SideDoor(Certificates.root("keeper"), free.getLocalPort());
        }
    }

    /** Writes its files, and returns its part of Mosquitto's configuration. */
    String listenerIn(Path folder) throws IOException {
        return Mosquitto.listener(
                Mosquitto.writeTls(folder.resolve("keeper"), Certificates.broker(root, List.of(HOST)), root.chain()),
                HOST,
                port,
                "mqtt");
    }

    Link dial(Transport transport, Link.Sink sink) throws IOException {
        var own =
                new Fleet(List.of("mqtts://" + HOST + ":" + port), root.chain().get(0), Map.of());
        try {
            SSLContext tls = MutualTls.client(Certificates.client(root, "keeper"), own);
            return new Link(
                    (url, listener) -> transport.connect(new Transport.Dial(url, tls, null), listener),
                    own.brokers(),
                    sink);
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot make a key for reading the directories: " + e.getMessage(), e);
        }
    }
}
