package dev.tutti.agent.deployment;

import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.PeerView;
import dev.tutti.planner.reconcile.Progress;
import dev.tutti.planner.reconcile.Signal;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.document.ReportReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the peers in one deployment report, and the keys with which to answer them. */
final class Peers {
    private final Map<Instance, ReportReader> readers = new HashMap<>();
    private final Map<String, Stamp> stamps = new TreeMap<>();
    private final Map<String, String> keys = new TreeMap<>();
    private final Set<String> heard = new TreeSet<>();
    private final Map<String, String> unsavedKeys = new TreeMap<>();

    void restore(Entry entry) {
        stamps.putAll(entry.stamps());
        keys.putAll(entry.keys());
        entry.progress().peers().forEach(view -> heard.add(view.peer()));
    }

    /** Returns the sender's whole view, if this report completes a newer one. */
    @Nullable
    PeerView read(Letter letter) throws IOException {
        Instance from = letter.topic().from();
        ReportReader.Whole whole =
                readers.computeIfAbsent(from, any -> new ReportReader()).read(letter);
        if (whole == null || whole.stamp().isOlderThan(stamps.get(from.toString()))) {
            return null;
        }
        String peer = from.address().name();
        stamps.put(from.toString(), whole.stamp());
        heard.add(peer);
        if (!keys.containsKey(peer)) {
            learn(Map.of(peer, whole.replyKey()));
        }
        Map<String, Signal> signals = new TreeMap<>();
        whole.facts().forEach((name, fact) -> signals.put(name, new Signal(fact.revision(), fact.value())));
        return new PeerView(from.toString(), peer, whole.revision(), signals);
    }

    void learn(Map<String, String> more) {
        keys.putAll(more);
        unsavedKeys.putAll(more);
    }

    /** Those that have reported here. Each gets a report back, since it may be waiting to hear that nothing is left. */
    Set<String> heard() {
        return heard;
    }

    Map<String, String> keys() {
        return keys;
    }

    Map<String, String> unsavedKeys() {
        return unsavedKeys;
    }

    Map<String, Stamp> stampsFor(Progress progress) {
        Map<String, Stamp> some = new TreeMap<>();
        progress.peers().forEach(view -> some.computeIfAbsent(view.instance(), stamps::get));
        return some;
    }
}
