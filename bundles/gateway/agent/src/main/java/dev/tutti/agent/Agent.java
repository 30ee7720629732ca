package dev.tutti.agent;

import dev.tutti.agent.audit.Trail;
import dev.tutti.agent.consent.Access;
import dev.tutti.agent.control.Inspection;
import dev.tutti.agent.deployment.Deployment;
import dev.tutti.agent.job.JobDoor;
import dev.tutti.agent.journal.Incarnation;
import dev.tutti.agent.operation.NodeLog;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.request.LogsHandler;
import dev.tutti.agent.request.NodeHandlers;
import dev.tutti.agent.request.Requests;
import dev.tutti.agent.uplink.Attendance;
import dev.tutti.agent.uplink.Factsheets;
import dev.tutti.agent.uplink.Odometer;
import dev.tutti.agent.uplink.Omission;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.Address;
import dev.tutti.identity.Credentials;
import dev.tutti.planner.reconcile.Sidelines;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Beacon;
import dev.tutti.protocol.document.Request;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands each message to the part that it concerns, and gives every part its turn. One thread owns it. */
public final class Agent {
    private static final long COMPLAIN_EVERY = 60_000;
    private static final int LONGEST_COMPLAINT = 400;
    private static final String CONNECTED = "connected";

    private final Platform platform;
    private final Keyring keyring;
    private final Doorkeeper doorkeeper;
    private final Uplink uplink;
    private final Attendance attendance;
    private final Odometer odometer;
    private final Omission directories;
    private final Factsheets factsheets;
    private final Access access;
    private final Trail trail;
    private final Requests requests;
    private final JobDoor jobs;
    private final Deployments deployments;
    private final List<BooleanSupplier> watchers = new ArrayList<>();
    private Consumer<String> redial = reason -> {};
    private String linkState = "not connected yet";
    private long linkSince;
    private long dropped;
    private long complainAt;

    /** Takes up whatever the state folder holds. It needs no broker for that. */
    public Agent(Keyring keyring, Platform platform, Requests.Handlers plugins) throws IOException {
        this(keyring, platform, plugins, Runnable::run);
    }

    /** Leaves the reading of deployments to {@code owner}, as its first task. Meanwhile the broker can be dialled. */
    Agent(Keyring keyring, Platform platform, Requests.Handlers plugins, Executor owner) throws IOException {
        Address self = keyring.self().address();
        if (keyring.keyOf(self) == null || keyring.keyOf(self.operators()) == null) {
            throw new IOException(Directories.FILE + " is missing or damaged; enrol this gateway again");
        }
        this.platform = platform;
        this.keyring = keyring;
        platform.facts().offer(() -> platform.settings().get().offer());
        doorkeeper = new Doorkeeper(keyring);
        uplink = new Uplink(keyring, Incarnation.next(platform));
        attendance = new Attendance(uplink, platform);
        odometer = new Odometer(uplink, platform);
        directories = new Omission(platform, uplink);
        factsheets = new Factsheets(uplink, platform, attendance);
        trail = new Trail(platform, uplink, attendance::isHeard);
        deployments = new Deployments(platform, uplink, trail);
        List<Path> stored = Disk.list(platform.state().resolve("deployments"));
        owner.execute(() -> deployments.takeUp(stored));
        var nodes = new NodeHandlers(deployments::get);
        Map<String, Requests.Handler> own = Map.of(
                Request.LOGS,
                new LogsHandler(deployments::get),
                Request.INVOKE,
                nodes::invoke,
                Request.NOTIFY,
                nodes::notify,
                Request.READ,
                nodes::read);
        access = new Access(platform, keyring);
        requests = new Requests(
                platform, uplink, access, trail, kind -> own.containsKey(kind) ? own.get(kind) : plugins.of(kind));
        jobs = new JobDoor(platform, uplink, attendance, odometer, trail, owner);
    }

    /** The will for the next connection. Safe to call from any thread. */
    public Message will() {
        return attendance.will();
    }

    /** What is called, with the reason, when the connection is to be made again. */
    void onRenewal(Consumer<String> action) {
        redial = action;
    }

    public void handle(LinkEvent event) {
        if (event instanceof LinkEvent.Up up) {
            connected(up.connection());
            logLink(CONNECTED);
        } else if (event instanceof LinkEvent.Down down) {
            uplink.use(null);
            directories.dismiss();
            attendance.disconnected();
            logLink("not connected: " + down.reason());
        } else if (event instanceof LinkEvent.Received received) {
            receive(received.message());
        } else if (event instanceof LinkEvent.Oversized oversized) {
            drop(oversized.topic(), "it is over the limit of 4 MiB");
        }
    }

    /** Has the broker send again what it keeps. What a new partner had sent before it was known has been dropped. */
    void listenAgain() {
        uplink.subscribe(Stream.concat(Stream.of(Topic.DIRECTORY), doorkeeper.filters().stream())
                .toList());
    }

    public void executorsChanged() {
        deployments.all().forEach(Deployment::executorsChanged);
    }

    /** Asks a watcher after each turn, until it says that it is done. */
    void watch(BooleanSupplier watcher) {
        watchers.add(watcher);
    }

    Sidelines.@Nullable Reading readIfUp(String id, String node) {
        Deployment deployment = deployments.named(id);
        return deployment == null ? null : deployment.sidelines().readIfUp(node);
    }

    /** The labels or the settings have changed. Returns the facts as they now are. */
    Map<String, String> reconsiderFacts() {
        factsheets.lookSoon();
        return platform.facts().now();
    }

    Attendance attendance() {
        return attendance;
    }

    Inspection.View view() {
        return new Inspection.View(
                uplink.self().toString(),
                platform.facts().now(),
                uplink.connection() != null,
                linkState,
                Duration.ofMillis(platform.now() - linkSince),
                dropped,
                deployments.all().stream()
                        .filter(Deployment::hasHead)
                        .map(Deployment::view)
                        .toList());
    }

    SortedMap<String, NodeLog> logsOf(String id) throws IOException {
        Deployment deployment = deployments.named(id);
        return deployment == null ? new TreeMap<>() : deployment.logs();
    }

    /** Does all that can be done now, and returns when there is next something to do. */
    public long turn() {
        if (directories.isToBeMended()) {
            keyring.unpublished().forEach(uplink::publish);
        }
        if (attendance.isHeard()) {
            odometer.turn();
        }
        long due = Math.min(directories.nextDue(), factsheets.turn());
        due = Math.min(due, attendance.turn());
        due = Math.min(due, deployments.turn());
        due = Math.min(due, jobs.turn());
        due = Math.min(due, trail.turn());
        uplink.drainUnsent().forEach(this::drop);
        watchers.removeIf(BooleanSupplier::getAsBoolean);
        return due;
    }

    private void connected(Connection connection) {
        uplink.use(connection);
        uplink.subscribe(Stream.concat(keyring.connected().stream(), doorkeeper.filters().stream())
                .toList());
        directories.suspect();
        trail.connected();
        odometer.connected();
        attendance.connected();
        factsheets.connected();
        jobs.connected();
        deployments.all().forEach(Deployment::connected);
    }

    private void receive(Message message) {
        // An empty message only clears a topic, and silence means nothing.
        if (attendance.overhear(message) || trail.overhear(message) || message.payload().length == 0) {
            return;
        } else if (odometer.concerns(message)) {
            if (odometer.isBehind(message)) {
                startAfresh();
            }
            return;
        }
        try {
            Credentials before = keyring.credentials();
            boolean wasRevoked = keyring.isRevoked();
            if (keyring.hear(message)) {
                if (!wasRevoked && keyring.isRevoked()) {
                    platform.log("this gateway has been retired or revoked; its workloads keep running");
                }
                follow(before, keyring.credentials());
                return;
            }
            Letter letter = doorkeeper.open(message);
            if (jobs.receive(letter)) {
                return;
            }
            switch (letter.topic().kind()) {
                case BEACON -> answer(letter);
                case PASS -> access.hear(letter);
                case REQUEST -> requests.receive(letter);
                default -> {
                    if (letter.topic().kind() == Topic.Kind.HEARTBEAT
                            || letter.topic().kind() == Topic.Kind.PLACEMENT
                            || letter.topic().kind() == Topic.Kind.CLEARANCE
                            || !letter.topic().from().equals(uplink.self())) {
                        deployments.receive(letter, message);
                    }
                }
            }
        } catch (IOException | RuntimeException e) {
            drop(message.topic(), String.valueOf(e.getMessage()));
        }
    }

    /** The will of this connection is the old life's. */
    private void startAfresh() {
        jobs.beginLife();
        if (odometer.catchUp()) {
            uplink.use(null);
            redial.accept("it has begun a new life");
        }
    }

    /** Whoever has the answer to a roll call, which is the presence, has the facts and all of the trail. */
    private void answer(Letter beacon) throws IOException {
        Address from = beacon.topic().from().address();
        if (from.isOperators()) {
            factsheets.hear(from.organisation(), beacon.read(Beacon.class));
        }
        if (from.organisation().equals(uplink.self().address().organisation())) {
            if (from.isOperators()) {
                trail.flush();
            }
            attendance.hear(beacon);
        }
    }

    private void follow(Credentials before, Credentials now) {
        attendance.reconsider();
        if (!before.signing().equals(now.signing())) {
            redial.accept("it has a new certificate");
        } else if (!before.shared().equals(now.shared())) {
            // Something may have been sealed to the new key before it was here.
            uplink.subscribe(doorkeeper.filters());
        }
    }

    private void drop(String topic, String why) {
        dropped++;
        if (platform.now() >= complainAt) {
            complainAt = platform.now() + COMPLAIN_EVERY;
            platform.log("dropped a message on " + brief(topic) + " (" + dropped + " so far): " + brief(why));
        }
    }

    /** Its sender has chosen the text, and must not fill the log with it, or forge a line there. */
    static String brief(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_COMPLAINT)).replaceAll("\\p{C}", "?");
    }

    private void logLink(String state) {
        if (!state.equals(linkState)) {
            // A new reason is no new outage.
            linkSince = state.equals(CONNECTED) || linkState.equals(CONNECTED) ? platform.now() : linkSince;
            linkState = state;
            platform.log(state);
        }
    }
}
