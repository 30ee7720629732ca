package dev.tutti.agent.deployment;

import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.PeerView;
import dev.tutti.planner.reconcile.Progress;
import dev.tutti.planner.reconcile.Signal;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.document.ReportReader;
import dev.tutti.protocol.trust.Directories;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the peers in one deployment report. */
final class Peers {
    /** Of one other organisation. That is room for 10,000 instances with a few values each. */
    private static final long MOST_BYTES = 12 << 20;

    private static final int BYTES_PER_SHARD = 512;

    private final DeploymentId id;
    private final Address self;
    private final Map<Instance, ReportReader> readers = new HashMap<>();
    private final Map<String, Stamp> stamps = new TreeMap<>();
    private final Map<String, String> keys = new TreeMap<>();
    private final Set<String> heard = new TreeSet<>();
    private final Map<Instance, Map<String, Integer>> shardSizes = new HashMap<>();
    private final Map<String, Long> held = new HashMap<>();

    Peers(DeploymentId id, Address self) {
        this.id = id;
        this.self = self;
    }

    void restore(Entry entry) {
        stamps.putAll(entry.stamps());
        keys.putAll(entry.keys());
        entry.progress().peers().forEach(view -> heard.add(view.peer()));
    }

    /** Returns the sender's whole view, if this report completes a newer one. */
    @Nullable
    PeerView read(Letter letter) throws IOException {
        Instance from = letter.topic().from();
        if (!from.address().organisation().equals(self.organisation())) {
            makeRoom(letter);
        }
        ReportReader.Whole whole =
                readers.computeIfAbsent(from, any -> new ReportReader()).read(letter);
        if (whole == null || whole.stamp().isOlderThan(stamps.get(from.toString()))) {
            return null;
        }
        String peer = id.nameOf(from.address());
        stamps.put(from.toString(), whole.stamp());
        keys.put(from.toString(), letter.signer().key());
        heard.add(peer);
        Map<String, Signal> signals = new TreeMap<>();
        whole.facts().forEach((name, fact) -> signals.put(name, new Signal(fact.revision(), fact.value())));
        return new PeerView(from.toString(), peer, whole.revision(), signals);
    }

    /** Another organisation can make as many instances as it likes. */
    private void makeRoom(Letter letter) throws IOException {
        Instance from = letter.topic().from();
        String organisation = from.address().organisation();
        String shard = Integer.toString(letter.read(Report.class).shard());
        int size = letter.body().length + BYTES_PER_SHARD;
        long total = held.getOrDefault(organisation, 0L)
                + size
                - shardSizes.getOrDefault(from, Map.of()).getOrDefault(shard, 0);
        if (total > MOST_BYTES) {
            throw new IOException("the reports of " + organisation + " on " + id + " are over the limit of 12 MiB");
        }
        held.put(organisation, total);
        shardSizes.computeIfAbsent(from, any -> new HashMap<>()).put(shard, size);
    }

    /** Forgets the instances that have been revoked or retired, and returns them. */
    List<String> forgetRevoked(Directories directories) {
        List<String> gone = keys.entrySet().stream()
                .filter(each -> directories.revokes(
                        Instance.parse(each.getKey()).address().organisation(), each.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        for (String name : gone) {
            Instance instance = Instance.parse(name);
            keys.remove(name);
            stamps.remove(name);
            readers.remove(instance);
            Objects.requireNonNullElse(shardSizes.remove(instance), Map.<String, Integer>of())
                    .values()
                    .forEach(size -> held.merge(instance.address().organisation(), (long) -size, Long::sum));
        }
        return gone;
    }

    /** Those that have reported here. Each gets a report back, since it may be waiting to hear that nothing is left. */
    Set<String> heard() {
        return heard;
    }

    Map<String, Stamp> stampsFor(Progress progress) {
        return some(stamps, progress);
    }

    Map<String, String> keysFor(Progress progress) {
        return some(keys, progress);
    }

    private static <T> Map<String, T> some(Map<String, T> byInstance, Progress progress) {
        Map<String, T> some = new TreeMap<>();
        progress.peers().forEach(view -> some.computeIfAbsent(view.instance(), byInstance::get));
        return some;
    }
}
