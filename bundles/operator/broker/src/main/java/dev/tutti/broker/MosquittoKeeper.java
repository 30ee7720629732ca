package dev.tutti.broker;

import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Link;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.protocol.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs Mosquitto, and keeps its revocation lists in line with the directories that are published on it. A reload has it
 * refuse new logins, but only a restart ends the connections of those who are in already.
 */
public final class MosquittoKeeper {
    /** For what has been published together with a revocation to arrive. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    /** Every organisation can cause a restart, and every restart makes the whole fleet dial again. */
    private static final Duration BETWEEN_RESTARTS = Duration.ofMinutes(1);

    /** A pair's second node restarts so much later, so that one of them is open. */
    private static final Duration TURN = Duration.ofSeconds(10);

    private static final String RULES = "topic read " + Topic.DIRECTORY + "\n" + Bridge.KEEPERS_RULES;
    private static final String RELOAD_IS_NOT_ENOUGH = "a reload leaves connections as they are";
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final long NEVER = Long.MAX_VALUE;

    private final Path folder;
    private final Transport transport;
    private final Consumer<String> log;
    private final Admissions admissions;
    private final long origin = System.nanoTime();
    private long nextRestartFrom;
    private volatile @Nullable Process process;

    public MosquittoKeeper(Path folder, Transport transport, Consumer<String> log) throws IOException {
        this.folder = folder;
        this.transport = transport;
        this.log = log;
        admissions = new Admissions(folder, log);
    }

    /** Returns when Mosquitto has been told to end by a signal. It ends with this thread, however that ends. */
    public void run() throws IOException, InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        for (String reason = runOnce(); reason != null; reason = runOnce()) {
            log.accept("Restarting Mosquitto, since " + reason + ".");
        }
    }

    /** Returns why it is to be started again, if it is. */
    private @Nullable String runOnce() throws IOException, InterruptedException {
        Pairing pairing = Pairing.readFrom(folder).orElse(null);
        var door = SideDoor.open();
        Transport.Dial dial = door.dial().withIdPrefix(UUID.randomUUID().toString());
        try (PairedRun pair = pairing == null ? null : new PairedRun(folder, pairing, transport, log)) {
            Process mosquitto = start(door.listenerIn(folder.resolve("keeper"), door.host(), RULES)
                    + (pair == null
                            ? ""
                            : pair.configuration(admissions.settings().bind(), dial.idPrefix())));
            BlockingQueue<LinkEvent> events = new LinkedBlockingQueue<>(16);
            var link = new Link(
                    (url, listener) -> transport.connect(dial, listener),
                    List.of(door.url().toString()),
                    events::put);
            try (link) {
                return follow(
                        mosquitto,
                        events,
                        pair,
                        pairing == null ? GRACE : GRACE.plus(TURN.multipliedBy(pairing.node() - 1)));
            } finally {
                events.clear();
                stop();
            }
        }
    }

    private Process start(String moreListeners) throws IOException {
        Path configuration = Mosquitto.configure(admissions, folder, moreListeners);
        Process mosquitto = new ProcessBuilder(
                        "setpriv",
                        "--pdeathsig",
                        "TERM",
                        Mosquitto.program().toString(),
                        "-c",
                        configuration.toString())
                .inheritIO()
                .start();
        process = mosquitto;
        return mosquitto;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure ends the connection, and the link makes another.
    private @Nullable String follow(
            Process mosquitto, BlockingQueue<LinkEvent> events, @Nullable PairedRun pair, Duration grace)
            throws IOException, InterruptedException {
        RevocationLists loaded = RevocationLists.of(admissions.directories());
        long restartAt = NEVER;
        // Until it has answered, it may not have its handler for SIGHUP.
        boolean answered = false;
        boolean open = pair == null;
        while (millis() < restartAt) {
            LinkEvent event = events.poll(500, TimeUnit.MILLISECONDS);
            List<Object> trusted = trusted();
            boolean learnt = false;
            if (!mosquitto.isAlive()) {
                if (mosquitto.exitValue() != 0) {
                    throw new IOException(
                            "Mosquitto has ended with the code " + mosquitto.exitValue() + "; see its output above");
                }
                return null;
            } else if (event instanceof LinkEvent.Up up) {
                up.connection().subscribe(List.of(Topic.DIRECTORY));
                if (pair == null) {
                    logListeners();
                } else {
                    pair.connected(up.connection());
                }
                answered = true;
            } else if (event instanceof LinkEvent.Received received) {
                if (Topic.isDirectory(received.message().topic())) {
                    learnt = admissions.learn(received.message().payload());
                } else if (pair != null) {
                    pair.hear(received.message());
                }
            }
            if (learnt || (answered && admissions.refresh())) {
                RevocationLists lists = RevocationLists.of(admissions.directories());
                if (!trusted.equals(trusted())) {
                    return RELOAD_IS_NOT_ENOUGH;
                } else if (!lists.equals(loaded)) {
                    reload(mosquitto, lists);
                }
                if (open && restartAt == NEVER && lists.refuseMoreThan(loaded)) {
                    restartAt = Math.max(millis() + grace.toMillis(), nextRestartFrom);
                    nextRestartFrom = restartAt + BETWEEN_RESTARTS.toMillis();
                }
                loaded = lists;
            }
            if (pair != null) {
                if (pair.openIfReady()) {
                    open = true;
                    reload(mosquitto, loaded);
                    logListeners();
                }
                String reason = pair.reasonToRestart();
                if (reason != null) {
                    return reason;
                }
            }
        }
        return RELOAD_IS_NOT_ENOUGH;
    }

    private void logListeners() {
        log.accept("Mosquitto listens on " + admissions.settings().listeners() + ".");
    }

    /** What only the broker's owner can change. */
    private List<Object> trusted() {
        return List.of(admissions.fleet().organisations(), admissions.settings());
    }

    private void reload(Process mosquitto, RevocationLists lists) throws IOException, InterruptedException {
        Mosquitto.writeRevocations(folder, lists);
        // Java can send no SIGHUP.
        new ProcessBuilder("sh", "-c", "kill -HUP " + mosquitto.pid()).start().waitFor();
    }

    /** Gives it time to save the retained messages. */
    private void stop() {
        Process mosquitto = process;
        if (mosquitto != null) {
            mosquitto.destroy();
            mosquitto
                    .onExit()
                    .completeOnTimeout(mosquitto, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join();
            mosquitto.destroyForcibly().onExit().join();
        }
    }

    private long millis() {
        return (System.nanoTime() - origin) / 1_000_000;
    }
}
