package dev.tutti.protocol.document;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Spreads facts over shards, so that a change sends only the shard that it is in. */
public final class ReportWriter {
    private static final int FACTS_PER_SHARD = 512;

    private final long revision;
    private final String instanceKey;
    private final List<Map<String, Report.Fact>> shards = new ArrayList<>();
    private final BitSet unsent = new BitSet();

    /** {@code weight} is how many small facts there may come to be; a large one counts as several. */
    public ReportWriter(long revision, String instanceKey, int weight) {
        this.revision = revision;
        this.instanceKey = instanceKey;
        for (int covered = 0; covered <= weight; covered += FACTS_PER_SHARD) {
            shards.add(new HashMap<>());
        }
        sendAgain();
    }

    /** Null withdraws the fact. */
    public void put(String name, Report.@Nullable Fact fact) {
        // A node's values share a shard, so that a reader never has half of what one operation or event has set.
        int slash = name.indexOf('/');
        int shard = Math.floorMod((slash < 0 ? name : name.substring(0, slash)).hashCode(), shards.size());
        Map<String, Report.Fact> facts = shards.get(shard);
        if (!Objects.equals(fact == null ? facts.remove(name) : facts.put(name, fact), fact)) {
            unsent.set(shard);
        }
    }

    public boolean hasNews() {
        return !unsent.isEmpty();
    }

    public void sendAgain() {
        unsent.set(0, shards.size());
    }

    public List<Report> drain() {
        List<Report> reports = unsent.stream()
                .mapToObj(shard -> new Report(revision, shard, shards.size(), instanceKey, shards.get(shard)))
                .toList();
        unsent.clear();
        return reports;
    }
}
