package dev.tutti.agent.deployment;

import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.PeerView;
import dev.tutti.planner.reconcile.Progress;
import dev.tutti.planner.reconcile.Signal;
import dev.tutti.planner.unit.Signals;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.document.ReportReader;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the peers in one deployment report. */
final class Peers {
    private static final int LONGEST_VALUE = 1 << 20;
    private static final int DEEPEST_VALUE = 64;

    private final DeploymentId id;
    private final Allowance allowance;
    private final Map<Instance, ReportReader> readers = new HashMap<>();
    private final Map<String, Stamp> stamps = new TreeMap<>();
    private final Map<String, String> keys = new TreeMap<>();
    private final Set<String> heard = new TreeSet<>();

    Peers(DeploymentId id, Allowance allowance) {
        this.id = id;
        this.allowance = allowance;
    }

    void restore(Entry entry) {
        stamps.putAll(entry.stamps());
        keys.putAll(entry.keys());
    }

    void restore(List<PeerView> views) {
        for (PeerView view : views) {
            heard.add(view.peer());
            Instance from = Instance.parse(view.instance());
            if (view.hasLeft()) {
                allowance.release(id, from);
            } else {
                allowance.take(id, from, 0, view.signals().size(), charactersIn(view.signals(), Signal::value));
            }
        }
    }

    /** Returns the sender's whole view, if this report completes a newer one. */
    @Nullable
    PeerView read(Letter letter) throws IOException {
        Instance from = letter.topic().from();
        Report shard = letter.read(Report.class);
        check(from, shard);
        ReportReader.Whole whole =
                readers.computeIfAbsent(from, any -> new ReportReader()).read(letter.stamp(), shard);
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

    private void check(Instance from, Report shard) throws IOException {
        for (Map.Entry<String, Report.Fact> fact : shard.facts().entrySet()) {
            String json = fact.getValue().value();
            if (Signals.isValue(fact.getKey())
                    && (json.length() > LONGEST_VALUE || depthOf(Value.fromJson(json)) > DEEPEST_VALUE)) {
                throw new IOException("a value is over the limit of 1 MiB, or of " + DEEPEST_VALUE + " levels");
            }
        }
        long characters = shard.instanceKey().length() + charactersIn(shard.facts(), Report.Fact::value);
        if (!allowance.take(id, from, shard.shard(), shard.facts().size(), characters)) {
            throw new IOException(
                    "the reports of " + allowance.senderOf(from) + " take up all the memory that they may");
        }
    }

    private static <T> long charactersIn(Map<String, T> facts, Function<T, String> text) {
        return facts.entrySet().stream()
                .mapToLong(each -> (long) each.getKey().length()
                        + text.apply(each.getValue()).length())
                .sum();
    }

    private static int depthOf(Value value) {
        Collection<Value> parts = value instanceof Value.Items list
                ? list.items()
                : value instanceof Value.Entries map ? map.entries().values() : List.of();
        int deepest = 0;
        for (Value part : parts) {
            deepest = Math.max(deepest, 1 + depthOf(part));
        }
        return deepest;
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
            allowance.release(id, instance);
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
