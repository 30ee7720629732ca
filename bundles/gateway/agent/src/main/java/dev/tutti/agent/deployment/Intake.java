package dev.tutti.agent.deployment;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.sites.OwnInputs;
import dev.tutti.agent.sites.RowDownload;
import dev.tutti.agent.uplink.Siblings;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.ChunkTopics;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.content.Download;
import dev.tutti.protocol.document.Sheet;
import dev.tutti.protocol.document.Want;
import dev.tutti.protocol.transport.Backoff;
import dev.tutti.protocol.transport.Connection;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Fetches the subgraph of a new head. If the broker has lost chunks, it asks siblings and operators for them. */
final class Intake {
    private static final Duration STALLED_AFTER = Duration.ofSeconds(6);
    private static final long LOOK_EVERY = 500;

    private final Platform platform;
    private final Uplink uplink;
    private final DeploymentId deployment;
    private final ChunkStore store;
    private final ChunkTopics topics;
    private final Download download;
    private final Backoff patience;
    private @Nullable RowDownload row;
    private @Nullable HeadStart headStart;
    private @Nullable Future<Void> probe;
    private boolean probed;
    private long askAt = Platform.NEVER;
    private List<String> wanted = List.of();
    private List<String> askedOfSiblings = List.of();
    /** Those that a sibling has asked for since this one last had to. The answer goes to all who wait. */
    private final Set<String> askedByOthers = new HashSet<>();

    Intake(Platform platform, Uplink uplink, DeploymentId deployment, ChunkStore store, String salt, Content subgraph) {
        this.platform = platform;
        this.uplink = uplink;
        this.deployment = deployment;
        this.store = store;
        topics = new ChunkTopics(uplink.self().address(), deployment, salt);
        download = new Download(store, topics, subgraph);
        headStart = deployment.isRuntimeOf(uplink.self().address()) ? new HeadStart(store, subgraph) : null;
        patience = new Backoff(STALLED_AFTER, Duration.ofHours(1), platform.random());
    }

    /** Has it fetch this instance's own inputs too. */
    void include(Sheet sheet, OwnInputs own) {
        row = new RowDownload(uplink.self(), sheet, store, topics, own);
    }

    /** What it waits for, to follow "revision 7" in a sentence. */
    String progress() {
        return row != null && row.lacksRow() && !wanted.isEmpty()
                ? ": its own inputs, which `tutti wait` or `tutti serve` hands over"
                : "";
    }

    /** Returns whether the whole subgraph is at hand. */
    boolean proceed() throws IOException {
        if (headStart != null && download.remaining() == 0 && headStart.take()) {
            headStart = null;
        }
        boolean complete = download.proceed(uplink.connection());
        if (row != null) {
            complete &= row.proceed(uplink.connection());
        }
        List<String> awaited = awaited();
        boolean answered = !wanted.isEmpty() && Collections.disjoint(wanted, awaited);
        boolean stalled = isStalled();
        if (answered || stalled) {
            stopWaiting();
            wanted = awaited;
            askSiblings(stalled);
        }
        if (askAt == Platform.NEVER && !awaited.isEmpty()) {
            askAt = platform.now() + patience.next().toMillis();
        }
        return complete;
    }

    /** Not while the broker or the link is only slow. */
    private boolean isStalled() {
        Connection connection = uplink.connection();
        if (platform.now() < askAt) {
            return false;
        } else if (connection == null || probed) {
            return true;
        }
        probe = probe != null ? probe : download.probe(connection);
        // What came before the answer may still be waiting to be read, so it is the next look that decides.
        probed = probe.isDone();
        askAt = platform.now() + (probed ? 1 + Siblings.delay(platform.random()) : LOOK_EVERY);
        return false;
    }

    private List<String> awaited() {
        List<String> awaited = new ArrayList<>(download.awaited());
        awaited.addAll(row == null ? List.of() : row.awaited());
        return awaited;
    }

    void overhear(Want want) {
        if (!want.met()) {
            awaited().stream().filter(want.chunks()::contains).forEach(askedByOthers::add);
        }
    }

    void receive(byte[] chunk) throws IOException {
        if (download.receive(chunk) || (row != null && row.receive(chunk))) {
            bePatient();
        }
    }

    /** What was asked for is asked for again by the next {@link #proceed}. */
    void pause() {
        download.pause(uplink.connection());
        if (row != null) {
            row.pause(uplink.connection());
        }
        bePatient();
        wanted = List.of();
        askedOfSiblings = List.of();
        askedByOthers.clear();
    }

    private void bePatient() {
        patience.reset();
        stopWaiting();
    }

    private void stopWaiting() {
        askAt = Platform.NEVER;
        probe = null;
        probed = false;
    }

    long nextDue() {
        return askAt;
    }

    List<String> wanted() {
        return wanted;
    }

    /** Every instance of the address hears it, so one asks for all, and goes on until it has nothing left to ask for. */
    private void askSiblings(boolean stalled) {
        List<String> chunks = row != null && row.lacksRow() ? download.awaited() : wanted;
        if (!askedOfSiblings.isEmpty() || (stalled && !askedByOthers.containsAll(chunks))) {
            askedOfSiblings = chunks;
            uplink.tell(uplink.letter(
                    uplink.self().address(), Instance.ALL, Topic.Kind.WANT, deployment.toString(), new Want(chunks)));
        }
        askedByOthers.clear();
    }
}
