package dev.tutti.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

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

/**
 * Configures Mosquitto 2 for a fleet. Mosquitto takes a certificate's name under any of the fleet's roots, so with it
 * only the envelopes keep one organisation from posing as another.
 */
public final class Mosquitto {

    private Mosquitto() {}

    /** Turns the folder's fleet file and {@link BrokerSettings} into Mosquitto's files, and returns the main one. */
    public static Path configure(Path folder) throws IOException {
        Fleet fleet = Fleet.readFrom(folder);
        BrokerSettings settings = BrokerSettings.readFrom(folder);
        write(
                folder.resolve("organisations.pem"),
                pem("CERTIFICATE", fleet.organisations().values()));
        write(folder.resolve("broker.pem"), pem("CERTIFICATE", settings.server().chain()));
        write(
                folder.resolve("broker.key"),
                pem("PRIVATE KEY", List.of(settings.server().keys().privateKey())));
        write(folder.resolve("rules.acl"), rules());
        Path main = folder.toAbsolutePath().resolve("mosquitto.conf");
        write(main, configuration(folder.toAbsolutePath(), settings));
        return main;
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

    private static String configuration(Path folder, BrokerSettings settings) throws IOException {
        Integer webSocketPort = settings.webSocketPort();
        return """
                set_tcp_nodelay true
                max_packet_size %2$s
                allow_anonymous false
                acl_file %1$s/rules.acl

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
                """.formatted(folder, Rules.MAX_PACKET, System.getProperty("user.name"))
                + listener(folder, settings.bind(), settings.port(), "mqtt")
                + (webSocketPort == null ? "" : webSocketListener(folder, settings.bind(), webSocketPort));
    }

    /** This kind of listener takes no host name, and listens on every address unless it is told that one is IPv4. */
    private static String webSocketListener(Path folder, String bind, int port) throws IOException {
        InetAddress address = InetAddress.getByName(bind);
        return listener(folder, address.getHostAddress(), port, "websockets")
                + (address instanceof Inet4Address ? "socket_domain ipv4\n" : "");
    }

    private static String listener(Path folder, String bind, int port, String protocol) {
        return """

                listener %2$s %3$s
                protocol %4$s
                cafile %1$s/organisations.pem
                certfile %1$s/broker.pem
                keyfile %1$s/broker.key
                ciphers_tls1.3 %5$s
                require_certificate true
                use_identity_as_username true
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

    private static void write(Path file, String text) throws IOException {
        Disk.REAL.replace(file, text.getBytes(UTF_8));
    }
}
