package dev.tutti.broker;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** What a node of a pair has in Mosquitto's configuration. {@link PairedRun} says why. */
public final class Bridge {
    private static final String ALL = "tutti/#";

    /** Mosquitto has "1" here on both nodes while a bridge stands, and does not store it. */
    static final String STATES = "$SYS/broker/connection/+/state";

    static final String KEEPERS_RULES = "topic readwrite pair/#\ntopic read " + STATES + "\n";

    private static final String PARTNERS_RULES =
            "topic readwrite " + ALL + "\ntopic read pair/#\ntopic write " + STATES + "\n";

    /**
     * In seconds, and the most that Mosquitto can treble. It needs both ends of the range, or it keeps its own of 5 to
     * 30. {@code start_type once} never dials in a build that looks up names in the background.
     */
    private static final int NEVER_AGAIN = 700_000_000;

    /**
     * A bridge spells out a topic alias, and a packet that is too large then would break it. So the payload has the
     * limit, and a packet has room for any topic besides. A node offers aliases despite {@code max_topic_alias 0}.
     */
    static final String LIMITS =
            "\nmessage_size_limit %s\nmax_packet_size %s\n".formatted(Rules.MAX_PACKET, Rules.MAX_PACKET + (65 << 10));

    private Bridge() {}

    /** Whether a node that runs from this folder lets clients in. One that is not of a pair always does. */
    public static boolean isOpen(Path folder) {
        return !Files.exists(gateIn(folder));
    }

    /** Keeps out all whose client id lacks a prefix, until {@link #open} and a reload. */
    static String closed(Path folder, String prefix) throws IOException {
        Mosquitto.write(gateIn(folder), "clientid_prefixes " + prefix + "\n");
        return "\ninclude_dir " + gateIn(folder).getParent() + "\n";
    }

    static void open(Path folder) throws IOException {
        Disk.REAL.delete(gateIn(folder));
    }

    private static Path gateIn(Path folder) {
        return folder.toAbsolutePath().resolve("gate/closed.conf");
    }

    static String listener(Path folder, Pairing pairing, String bind) throws IOException {
        return pairing.ownDoor().listenerIn(folder.resolve("partner"), bind, PARTNERS_RULES);
    }

    /**
     * One connection carries both directions, and {@code try_private} keeps a message from going back over it. The
     * partner's seniority is asked for last, and so arrives after all that the partner has retained. Whoever knew a
     * client id could take that connection's place.
     */
    static String connection(Path folder, Pairing pairing) throws IOException {
        SideDoor door = pairing.partnersDoor();
        return """

                connection partner
                address %2$s:%3$s
                bridge_cafile %1$s/organisations.pem
                bridge_certfile %1$s/broker.pem
                bridge_keyfile %1$s/broker.key
                bridge_protocol_version mqttv311
                try_private true
                cleansession true
                local_clientid %4$s
                remote_clientid %5$s
                restart_timeout %6$s %6$s
                topic %7$s both 1
                topic %8$s in 1
                """.formatted(
                Mosquitto.writeTls(
                        folder.resolve("bridge"), door.newKey(), door.root().chain()),
                door.host(),
                door.url().getPort(),
                UUID.randomUUID(),
                UUID.randomUUID(),
                NEVER_AGAIN,
                ALL,
                Seniority.topicOf(pairing.other()));
    }
}
