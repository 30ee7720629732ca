package dev.tutti.broker;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of Mosquitto as a node of a pair. A bridge that connects sends each side's retained messages over the
 * other's, whichever are newer, and brings back those that were cleared. So a bridge is made only once, by a node that
 * starts empty, and that lets nobody in until it has its copy. Of two nodes with no bridge, the junior starts again.
 */
final class PairedRun implements AutoCloseable {
    private static final Duration BRIDGED_WITHIN = Duration.ofSeconds(15);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
    private static final String STORE = "mosquitto.db";
    private static final String SET_ASIDE = STORE + ".aside";

    private final Path folder;
    private final Pairing pairing;
    private final Transport transport;
    private final Transport.Dial partner;
    private final Consumer<String> log;
    private final Seniority own;
    private final boolean copies;
    private final Set<String> bridges = ConcurrentHashMap.newKeySet();
    private final Thread lookout = new Thread(this::lookForSenior, "tutti-pair");
    private long bridgedAt = System.nanoTime();
    private boolean announced;
    private boolean copied;
    private boolean open;
    private volatile boolean outranked;

    /** Asks the partner, for which a new node waits, and readies the store. Mosquitto must not be running. */
    PairedRun(Path folder, Pairing pairing, Transport transport, Consumer<String> log)
            throws IOException, InterruptedException {
        this.folder = folder;
        this.pairing = pairing;
        this.transport = transport;
        this.log = log;
        partner = pairing.partnersDoor().dial();
        // The last run has ended before its copy was whole.
        move(SET_ASIDE, STORE);
        Seniority senior = greet();
        copies = senior != null;
        own = new Seniority(
                pairing.node(), Math.max(System.currentTimeMillis(), senior == null ? 0 : senior.since() + 1));
        if (copies) {
            move(STORE, SET_ASIDE);
        }
    }

    private @Nullable Seniority greet() throws InterruptedException {
        String logged = "";
        while (true) {
            try {
                Seniority senior = Seniority.of(pairing.other(), transport, partner);
                log.accept("Copying the retained messages of node " + pairing.other() + ".");
                return senior;
            } catch (IOException e) {
                String absent = "node " + pairing.other() + " at " + pairing.partner() + ": " + e.getMessage();
                if (!Files.exists(folder.resolve(Pairing.UNCOPIED))) {
                    log.accept("Starting without " + absent);
                    return null;
                } else if (!absent.equals(logged)) {
                    log.accept("A new node opens once it has copied the other. See that the other has been restarted"
                            + " since `tutti broker pair`, and that its port can be reached. Waiting for " + absent);
                    logged = absent;
                }
                Thread.sleep(LOOK_EVERY.toMillis());
            }
        }
    }

    /** Its part of Mosquitto's configuration, which lets in only the client ids with this prefix. */
    String configuration(String bind, String prefix) throws IOException {
        return Bridge.LIMITS
                + Bridge.closed(folder, prefix)
                + Bridge.listener(folder, pairing, bind)
                + (copies ? Bridge.connection(folder, pairing) : "");
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure ends the connection, and the link makes another.
    void connected(Connection keeper) {
        keeper.publish(own.message());
        keeper.subscribe(List.of(Bridge.STATES, Seniority.topicOf(1), Seniority.topicOf(2)));
    }

    void hear(Message message) {
        if (message.topic().equals(Seniority.topicOf(pairing.node()))) {
            announced = true;
        } else if (message.topic().equals(Seniority.topicOf(pairing.other()))) {
            copied = true;
        } else if (Arrays.equals(message.payload(), new byte[] {'1'})) {
            if (bridges.add(message.topic())) {
                log.accept("The bridge to node " + pairing.other() + " is up.");
            }
        } else if (bridges.remove(message.topic()) && bridges.isEmpty()) {
            log.accept("The bridge to node " + pairing.other() + " is down.");
        }
    }

    /** Returns whether it has opened just now, which Mosquitto learns from a reload. */
    boolean openIfReady() throws IOException {
        if (open || !announced || (copies && !copied)) {
            return false;
        }
        open = true;
        move(SET_ASIDE, STORE + ".old");
        Disk.REAL.delete(folder.resolve(Pairing.UNCOPIED));
        Bridge.open(folder);
        lookout.setDaemon(true);
        lookout.start();
        return true;
    }

    /** Why Mosquitto has to be started again, if it has. */
    @Nullable
    String reasonToRestart() {
        if (outranked) {
            return "node " + pairing.other() + " has run for longer, and there is no bridge to it";
        } else if (open || !copies || !bridges.isEmpty()) {
            bridgedAt = System.nanoTime();
        }
        return System.nanoTime() - bridgedAt > BRIDGED_WITHIN.toNanos()
                ? "the bridge has failed before the copy was whole"
                : null;
    }

    private void lookForSenior() {
        try {
            while (!outranked) {
                Thread.sleep(LOOK_EVERY.toMillis());
                outranked = bridges.isEmpty() && isPartnerSenior();
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isPartnerSenior() throws InterruptedException {
        try {
            return Seniority.of(pairing.other(), transport, partner).isAbove(own);
        } catch (IOException stillAway) {
            return false;
        }
    }

    private void move(String from, String to) throws IOException {
        if (Files.exists(folder.resolve(from))) {
            Files.move(folder.resolve(from), folder.resolve(to), ATOMIC_MOVE);
        }
    }

    @Override
    public void close() {
        lookout.interrupt();
    }
}
