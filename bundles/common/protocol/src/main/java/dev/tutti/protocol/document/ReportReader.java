package dev.tutti.protocol.document;

import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts together the shards from one instance, which may come late, twice or out of order. */
public final class ReportReader {
    /**
     * All that an instance says.
     *
     * @param stamp that of its newest shard
     */
    public record Whole(Stamp stamp, long revision, String instanceKey, Map<String, Report.Fact> facts) {}

    private static final int LIVES_REMEMBERED = 8;

    private record Shard(Stamp stamp, Report report) {}

    private final Map<Integer, Shard> shards = new TreeMap<>();
    private final Map<String, Long> seenInEarlierLives = new LinkedHashMap<>();
    private @Nullable Shard newest;

    /** Returns null unless this shard is news and makes a whole: a missing fact must mean that it does not hold. */
    public @Nullable Whole read(Letter letter) throws IOException {
        return read(letter.stamp(), letter.read(Report.class));
    }

    /** The same for one that has been taken out of its letter. */
    public @Nullable Whole read(Stamp stamp, Report report) {
        var shard = new Shard(stamp, report);
        Shard before = shards.get(shard.report().shard());
        if (shard.stamp().sequence()
                        <= seenInEarlierLives.getOrDefault(shard.stamp().incarnation(), -1L)
                || (before != null && shard.stamp().isOlderThan(before.stamp()))) {
            return null;
        }
        if (newest != null && !newest.stamp().incarnation().equals(shard.stamp().incarnation())) {
            seenInEarlierLives.put(newest.stamp().incarnation(), newest.stamp().sequence());
            if (seenInEarlierLives.size() > LIVES_REMEMBERED) {
                seenInEarlierLives.remove(seenInEarlierLives.keySet().iterator().next());
            }
            shards.clear();
        }
        Shard latest = newest != null && shard.stamp().isOlderThan(newest.stamp()) ? newest : shard;
        newest = latest;
        shards.put(shard.report().shard(), shard);

        Map<String, Report.Fact> facts = new TreeMap<>();
        for (int index = 0; index < latest.report().shards(); index++) {
            Shard part = shards.get(index);
            if (part == null
                    || part.report().revision() != latest.report().revision()
                    || part.report().shards() != latest.report().shards()) {
                return null;
            }
            facts.putAll(part.report().facts());
        }
        return new Whole(
                latest.stamp(), latest.report().revision(), latest.report().instanceKey(), facts);
    }
}
