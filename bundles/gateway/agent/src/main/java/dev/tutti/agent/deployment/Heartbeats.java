package dev.tutti.agent.deployment;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.PeerView;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Heartbeat;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends and hears the heartbeats of one deployment. Neither an agent nor the broker writes one down. */
final class Heartbeats {
    private final Uplink uplink;
    private final String deployment;
    private final Reconciler reconciler;
    private final Reports reports;
    private final Vigil vigil;
    private List<Address> audience = List.of();
    private @Nullable Stamp echo;
    private long beatAt = Long.MIN_VALUE;
    private long echoAt = Long.MIN_VALUE;

    Heartbeats(Uplink uplink, String deployment, Reconciler reconciler, Reports reports) {
        this.uplink = uplink;
        this.deployment = deployment;
        this.reconciler = reconciler;
        this.reports = reports;
        vigil = new Vigil(reconciler.views(), reconciler::hear, reconciler::forget);
    }

    void connected() {
        vigil.reconnected();
        beatAt = Long.MIN_VALUE;
        echoAt = Long.MIN_VALUE;
    }

    /** Takes a report's view on to the reconciler, if its instance counts. */
    void report(PeerView view, Letter letter, long now) {
        vigil.report(view, letter.stamp(), reconciler.viewOf(view.instance()) != null, now);
    }

    void hear(Letter letter, long now) throws IOException {
        if (!letter.topic().from().equals(uplink.self())) {
            vigil.heartbeat(letter.topic().from().toString(), letter.stamp(), now);
        } else if (letter.read(Heartbeat.class).echo() && letter.stamp().equals(echo)) {
            echo = null;
            vigil.echo(now);
        }
    }

    /** The instance has been retired or revoked. */
    void forget(String instance) {
        vigil.dismiss(instance);
        reconciler.forget(instance);
    }

    /** Call after reports are sent, since a heartbeat counts only after one. Returns when it has more to send. */
    long turn(long now) {
        if (uplink.connection() == null) {
            return Platform.NEVER;
        }
        long beatEvery = Vigil.intervalFor(1_000 * reconciler.retireAfter());
        List<Address> peers = beatEvery == 0 ? List.of() : reports.peers();
        if (!peers.equals(audience) || (!peers.isEmpty() && now >= beatAt + beatEvery)) {
            audience = peers;
            beatAt = now;
            peers.forEach(peer -> send(peer, Instance.ALL, false));
        }
        boolean listening = vigil.interval() != Platform.NEVER;
        if (listening && now >= echoAt + vigil.interval()) {
            echoAt = now;
            echo = send(uplink.self().address(), uplink.self().name(), true);
        }
        return Math.min(
                peers.isEmpty() ? Platform.NEVER : beatAt + beatEvery,
                listening ? echoAt + vigil.interval() : Platform.NEVER);
    }

    /** Tells operators of the instances that have come to count here, or ceased to. */
    void brief() {
        vigil.drainNews().forEach(reports::absence);
    }

    private Stamp send(Address to, String instance, boolean isEcho) {
        Letter letter = uplink.letter(to, instance, Topic.Kind.HEARTBEAT, deployment, new Heartbeat(isEcho));
        uplink.tell(letter);
        return letter.stamp();
    }
}
