package dev.tutti.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Fleet;
import dev.tutti.protocol.Topic;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Configures Mosquitto 2 for a fleet. Mosquitto takes a certificate's name under any of the fleet's roots, so with it
 * only the envelopes keep one organisation from posing as another.
 */
public final class Mosquitto {

    private Mosquitto() {}

    /** Turns a broker's folder into Mosquitto's files, and returns the main one. */
    public static Path configure(Path folder, Consumer<String> log) throws IOException {
        BrokerFolder.open(folder).refuseIfPaired();
        return configure(new Admissions(folder, log), folder, "");
    }

    static Path configure(Admissions admissions, Path folder, String moreListeners) throws IOException {
        if (admissions.fleet().organisations().isEmpty()) {
            throw new IOException("Mosquitto cannot start with no organisation; run `tutti broker admit` first");
        }
        writeRevocations(folder, RevocationLists.of(admissions.directories()));
        return writeAll(
                folder,
                admissions.fleet(),
                admissions.settings(),
                "crlfile " + revocationsIn(folder) + "\n",
                moreListeners);
    }

    /** For a Mosquitto that nobody tells of new admins, whom it would refuse for lack of their lists. */
    static Path configureWithoutRevocation(Path folder) throws IOException {
        return writeAll(folder, Fleet.readFrom(folder), BrokerSettings.readFrom(folder), "", "");
    }

    static void writeRevocations(Path folder, RevocationLists lists) throws IOException {
        write(revocationsIn(folder), pem("X509 CRL", lists.encoded()));
    }

    private static Path revocationsIn(Path folder) {
        return folder.toAbsolutePath().resolve("revoked.pem");
    }

    private static Path writeAll(
            Path folder, Fleet fleet, BrokerSettings settings, String revocation, String moreListeners)
            throws IOException {
        Path home = writeTls(folder, settings.server(), fleet.organisations().values());
        Integer webSocketPort = settings.webSocketPort();
        writeRules(home, rules());
        Path main = home.resolve("mosquitto.conf");
        write(
                main,
                general(home)
                        + (Objects.equals(settings.port(), webSocketPort)
                                ? ""
                                : listener(home, settings.bind(), settings.port(), "mqtt") + revocation)
                        // With no lists: 2.0.11 starts such a listener without reading them.
                        + (webSocketPort == null ? "" : webSocketListener(home, settings.bind(), webSocketPort))
                        + moreListeners);
        return main;
    }

    /** Writes the files that a {@link #listener} names, and returns their folder's absolute path. */
    static Path writeTls(Path folder, Certified server, Collection<String> clientRoots) throws IOException {
        write(folder.resolve("organisations.pem"), pem("CERTIFICATE", clientRoots));
        write(folder.resolve("broker.pem"), pem("CERTIFICATE", server.chain()));
        write(
                folder.resolve("broker.key"),
                pem("PRIVATE KEY", List.of(server.keys().privateKey())));
        return folder.toAbsolutePath();
    }

    static void writeRules(Path folder, String rules) throws IOException {
        write(folder.resolve("rules.acl"), rules);
    }

    /** The installed program. Debian puts it in a folder that is not on every user's PATH. */
    static Path program() throws IOException {
        String path = System.getenv().getOrDefault("PATH", "") + ":/usr/sbin:/usr/local/sbin";
        return Arrays.stream(path.split(":"))
                .map(folder -> Path.of(folder, "mosquitto"))
                .filter(file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(() -> new IOException(
                        "Mosquitto is not installed: install the package 'mosquitto', or use the embedded broker"));
    }

    private static String general(Path folder) {
        return """
                per_listener_settings true
                set_tcp_nodelay true
                max_packet_size %2$s

                # With rules for each listener, this would hide what came over a bridge, or through a port that has changed.
                check_retain_source false

                # Retained messages share a client's queue, and those that do not fit are dropped in silence.
                max_queued_messages 10000000
                max_inflight_messages 64

                persistence true
                persistence_location %1$s/
                autosave_interval 5

                # Started as root, Mosquitto would otherwise become a user who cannot read this folder.
                user %3$s
                log_dest stderr
                log_type error
                log_type warning
                """.formatted(folder, Rules.MAX_PACKET, System.getProperty("user.name"));
    }

    /** This kind of listener takes no host name, and listens on every address unless it is told that one is IPv4. */
    private static String webSocketListener(Path folder, String bind, int port) throws IOException {
        InetAddress address = InetAddress.getByName(bind);
        return listener(folder, address.getHostAddress(), port, "websockets")
                + (address instanceof Inet4Address ? "socket_domain ipv4\n" : "");
    }

    static String listener(Path folder, String bind, int port, String protocol) {
        return """

                listener %2$s %3$s
                protocol %4$s
                cafile %1$s/organisations.pem
                certfile %1$s/broker.pem
                keyfile %1$s/broker.key
                ciphers_tls1.3 %5$s
                require_certificate true
                use_identity_as_username true
                allow_anonymous false
                acl_file %1$s/rules.acl
                """.formatted(folder, port, bind, protocol, String.join(":", BrokerSettings.CIPHERS));
    }

    private static String rules() {
        return Topic.OWN.stream()
                        .map(filter -> "pattern readwrite " + filter + "\n")
                        .collect(joining()) + "pattern read " + Topic.DIRECTORY + "\n";
    }

    private static String pem(String label, Collection<String> base64) {
        return base64.stream()
                .map(der -> "-----BEGIN " + label + "-----\n" + der.replaceAll(".{1,64}", "$0\n") + "-----END " + label
                        + "-----\n")
                .collect(joining());
    }

    static void write(Path file, String text) throws IOException {
        Disk.REAL.replace(file, text.getBytes(UTF_8));
    }
}
