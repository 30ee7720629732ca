package dev.tutti.agent.placement;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.PeerView;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Beacon;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Times round trips to peers, through the broker. A measurement is the best of a few pings, each to one instance, so it
 * costs the same however many the peer has. Nothing is sent unless a bid asks for the figure.
 */
public final class Sounding {
    private static final String KEY = "/ping";
    private static final int PINGS = 3;
    private static final long ANSWER_WITHIN = 2_000;
    private static final long GOOD_FOR = 60_000;

    private static final class Series {
        @Nullable
        Long best;

        boolean hasBettered;
        int sent = PINGS;
        long began = Long.MIN_VALUE;
        long sentAt;
        String awaited = "";
        int instance;
    }

    private final Platform platform;
    private final Uplink uplink;
    private final DeploymentId id;
    private final Reconciler reconciler;
    private final Map<String, Series> byPeer = new TreeMap<>();

    Sounding(Platform platform, Uplink uplink, DeploymentId id, Reconciler reconciler) {
        this.platform = platform;
        this.uplink = uplink;
        this.id = id;
        this.reconciler = reconciler;
    }

    /** Answers the letter if it is a ping, and returns whether it was. */
    public static boolean answer(Letter letter, Uplink uplink) throws IOException {
        Beacon ping = letter.topic().key().endsWith(KEY) ? letter.read(Beacon.class) : null;
        if (ping != null && !ping.answer()) {
            send(uplink, letter.topic().from(), letter.topic().deployment(), new Beacon(ping.run(), true));
        }
        return ping != null && !ping.answer();
    }

    private static void send(Uplink uplink, Instance to, DeploymentId id, Beacon beacon) {
        if (uplink.keyring().keyOf(to.address()) != null) {
            uplink.tell(uplink.letter(to.address(), to.name(), Topic.Kind.PLACEMENT, id + KEY, beacon));
        }
    }

    /** In milliseconds; null until the peer has answered. An old figure serves while a new one is measured. */
    @Nullable
    Long roundTripTo(String peer) {
        Series series = byPeer.computeIfAbsent(peer, any -> new Series());
        if (platform.now() >= series.began + GOOD_FOR && !instancesOf(peer).isEmpty()) {
            series.began = platform.now();
            series.sent = 0;
            series.hasBettered = false;
        }
        return series.best;
    }

    void hear(Letter letter) throws IOException {
        Series series = byPeer.get(id.nameOf(letter.topic().from().address()));
        if (series != null
                && letter.topic().key().endsWith(KEY)
                && letter.read(Beacon.class).run().equals(series.awaited)) {
            long millis = platform.now() - series.sentAt;
            series.best = series.hasBettered && series.best != null ? Math.min(series.best, millis) : millis;
            series.hasBettered = true;
            series.awaited = "";
        }
    }

    /** Returns when it has more to send. */
    long turn(long now) {
        long due = Platform.NEVER;
        for (Map.Entry<String, Series> each : byPeer.entrySet()) {
            Series series = each.getValue();
            boolean free = series.awaited.isEmpty() || now >= series.sentAt + ANSWER_WITHIN;
            if (free && series.sent < PINGS) {
                ping(series, instancesOf(each.getKey()));
            } else if (free && !series.hasBettered) {
                series.best = null;
            }
            boolean waits = !series.awaited.isEmpty() && now < series.sentAt + ANSWER_WITHIN;
            due = waits ? Math.min(due, series.sentAt + ANSWER_WITHIN) : due;
        }
        return due;
    }

    /** It stays with an instance that answers. */
    private void ping(Series series, List<String> instances) {
        boolean unanswered = !series.awaited.isEmpty();
        series.instance = series.sent == 0 && !unanswered
                ? platform.random().nextInt(1 << 20)
                : series.instance + (unanswered ? 1 : 0);
        series.sent++;
        series.sentAt = platform.now();
        series.awaited = platform.newName();
        if (!instances.isEmpty()) {
            var to = Instance.parse(instances.get(series.instance % instances.size()));
            send(uplink, to, id, new Beacon(series.awaited, false));
        }
    }

    private List<String> instancesOf(String peer) {
        return reconciler.views().stream()
                .filter(view -> view.peer().equals(peer))
                .map(PeerView::instance)
                .toList();
    }
}
