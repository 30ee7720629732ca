package dev.tutti.agent;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.control.Inspection;
import dev.tutti.agent.deployment.Deployment;
import dev.tutti.agent.journal.Incarnation;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.request.LogsHandler;
import dev.tutti.agent.request.NodeHandlers;
import dev.tutti.agent.request.Requests;
import dev.tutti.agent.uplink.Attendance;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.Address;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Names;
import dev.tutti.planner.reconcile.Sidelines;
import dev.tutti.protocol.Envelopes;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.Topic.Kind;
import dev.tutti.protocol.document.Request;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Hands each message to the part that it concerns, and gives every part its turn. One thread owns it. */
public final class Agent {
    /** Peers may report on a deployment before its head is here, but not on any number of them. */
    private static final int MOST_WITHOUT_HEAD = 256;

    private static final long COMPLAIN_EVERY = 60_000;
    private static final String CONNECTED = "connected";

    private final Platform platform;
    private final Uplink uplink;
    private final Attendance attendance;
    private final Requests requests;
    private final Map<String, Deployment> deployments = new TreeMap<>();
    private final List<BooleanSupplier> watchers = new ArrayList<>();
    private String linkState = "not connected yet";
    private long linkSince;
    private long dropped;
    private long complainAt;

    /** Takes up whatever the state folder holds. It needs no broker for that. */
    public Agent(
            Credentials credentials,
            Envelopes envelopes,
            Map<String, String> facts,
            Platform platform,
            Requests.Handlers plugins)
            throws IOException {
        this.platform = platform;
        uplink = new Uplink(credentials, envelopes, Incarnation.next(platform));
        attendance = new Attendance(uplink, platform, facts);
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
        requests = new Requests(platform, uplink, kind -> own.containsKey(kind) ? own.get(kind) : plugins.of(kind));
        for (Path folder : Disk.list(platform.state().resolve("deployments"))) {
            try {
                deployment(String.valueOf(folder.getFileName()).split("@", 2)[0]);
            } catch (IOException | RuntimeException e) {
                platform.log(folder + " cannot be opened, and is left as it is: " + e.getMessage());
            }
        }
    }

    /** The will for the next connection. Safe to call from any thread. */
    public Message will() {
        return attendance.will();
    }

    public void handle(LinkEvent event) {
        if (event instanceof LinkEvent.Up up) {
            connected(up.connection());
            logLink(CONNECTED);
        } else if (event instanceof LinkEvent.Down down) {
            uplink.use(null);
            attendance.disconnected();
            logLink("not connected: " + down.reason());
        } else if (event instanceof LinkEvent.Received received) {
            receive(received.message());
        }
    }

    public void executorsChanged() {
        deployments.values().forEach(Deployment::executorsChanged);
    }

    /** Asks a watcher after each turn, until it says that it is done. */
    void watch(BooleanSupplier watcher) {
        watchers.add(watcher);
    }

    Sidelines.@Nullable Reading readIfUp(String id, String node) {
        Deployment deployment = deployments.get(id);
        return deployment == null ? null : deployment.sidelines().readIfUp(node);
    }

    Attendance attendance() {
        return attendance;
    }

    Inspection.View view() {
        return new Inspection.View(
                uplink.self().toString(),
                attendance.facts(),
                uplink.connection() != null,
                linkState,
                Duration.ofMillis(platform.now() - linkSince),
                deployments.values().stream()
                        .filter(Deployment::hasHead)
                        .map(Deployment::view)
                        .toList());
    }

    SortedMap<String, Path> logsOf(String id) throws IOException {
        Deployment deployment = deployments.get(id);
        return deployment == null ? new TreeMap<>() : deployment.logs();
    }

    /** Does all that can be done now, and returns when there is next something to do. */
    public long turn() {
        long due = attendance.turn();
        for (Deployment deployment : deployments.values()) {
            due = Math.min(due, deployment.turn());
        }
        watchers.removeIf(BooleanSupplier::getAsBoolean);
        return due;
    }

    private void connected(Connection connection) {
        Address me = uplink.self().address();
        Address operators = me.operators();
        String instance = uplink.self().name();
        uplink.use(connection);
        uplink.subscribe(
                Topic.filter(me, Instance.ALL, operators, Kind.HEAD, "#"),
                Topic.filter(me, Instance.ALL, Kind.REPORT, "#"),
                Topic.filter(me, Instance.ALL, me, Kind.WANT, "#"),
                Topic.filter(me, Instance.ALL, operators, Kind.BEACON, "#"),
                Topic.filter(me, instance, me, Kind.BEACON, "#"),
                Topic.filter(me, instance, operators, Kind.REQUEST, "#"));
        attendance.connected();
        deployments.values().forEach(Deployment::connected);
    }

    private void receive(Message message) {
        // An empty message only clears a topic, and silence means nothing.
        if (attendance.overhear(message) || message.payload().length == 0) {
            return;
        }
        try {
            Letter letter = uplink.envelopes().open(message);
            Topic topic = letter.topic();
            checkEntitled(topic);
            switch (topic.kind()) {
                case BEACON -> attendance.hear(letter);
                case REQUEST -> requests.receive(letter);
                default -> {
                    if (!topic.from().equals(uplink.self())) {
                        deployment(topic.subject()).receive(letter, message);
                    }
                }
            }
        } catch (IOException | RuntimeException e) {
            dropped++;
            if (platform.now() >= complainAt) {
                complainAt = platform.now() + COMPLAIN_EVERY;
                platform.log(
                        "dropped a message on " + message.topic() + " (" + dropped + " so far): " + e.getMessage());
            }
        }
    }

    /** The broker's rules are only the first fence, so nothing is taken on trust from a subscription. */
    private void checkEntitled(Topic topic) throws IOException {
        Instance self = uplink.self();
        Address from = topic.from().address();
        if (!from.organisation().equals(self.address().organisation())) {
            throw new IOException("deployments across organisations are not supported yet");
        }
        boolean entitled = switch (topic.kind()) {
            case HEAD -> from.isOperators();
            case REQUEST -> from.isOperators() && topic.toInstance().equals(self.name());
            case CHUNK, BEACON -> from.isOperators() || from.equals(self.address());
            case WANT -> from.equals(self.address());
            case REPORT -> !from.isOperators();
            case RECORD, PRESENCE, REPLY -> false;
        };
        if (!entitled || !topic.to().equals(self.address())) {
            throw new IOException(topic.from() + " may not send that here");
        }
    }

    private Deployment deployment(String id) throws IOException {
        Deployment deployment = deployments.get(id);
        if (deployment == null) {
            List<String> headless = deployments.keySet().stream()
                    .filter(each -> !requireNonNull(deployments.get(each)).hasHead())
                    .toList();
            if (headless.size() >= MOST_WITHOUT_HEAD) {
                deployments.remove(headless.get(0));
            }
            String name = Names.check("deployment", id) + "@"
                    + uplink.self().address().organisation();
            deployment =
                    new Deployment(id, platform.state().resolve("deployments").resolve(name), platform, uplink);
            deployments.put(id, deployment);
        }
        return deployment;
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
