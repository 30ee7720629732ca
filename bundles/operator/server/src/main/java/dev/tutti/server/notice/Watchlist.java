package dev.tutti.server.notice;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What one channel has been told. A notice is the difference from that, so there is no queue, and a flicker is no news. */
public final class Watchlist {
    /** Lets what happens together be told together. */
    private static final long GATHER_FOR = 2_000;

    /** Another organisation's server may be about to approve. */
    private static final long LONGEST_FOR_APPROVAL = 30_000;

    /** What is neither amiss nor well for so long is gone, as is an instance that was absent and has been retired. */
    private static final long FORGET_AFTER = Duration.ofDays(30).toMillis();

    /** As it is kept on disk: each concern's episode, by its key. */
    public record Told(Map<String, String> episodes) {
        public Told {
            episodes = Map.copyOf(episodes);
        }
    }

    record News(List<Concern> begun, List<Concern> over) {
        boolean isEmpty() {
            return begun.isEmpty() && over.isEmpty();
        }
    }

    private final long grace;
    private final Map<String, String> told;
    private Map<String, Long> since = Map.of();

    Watchlist(Told earlier, Duration grace) {
        told = new TreeMap<>(earlier.episodes());
        this.grace = grace.toMillis();
    }

    /** Call it with every situation. Once some news has waited long enough, all that is past its grace comes with it. */
    News news(Situation situation, long now) {
        Map<String, Long> lasting = new HashMap<>();
        Map<Concern, Long> begun = new LinkedHashMap<>();
        Map<Concern, Long> over = new LinkedHashMap<>();
        situation.amiss().forEach((key, concern) -> {
            if (!concern.episode().equals(told.get(key))) {
                begun.put(concern, note("begun " + key, now, lasting) + patienceFor(concern.kind()));
            }
        });
        for (String key : List.copyOf(told.keySet())) {
            if (situation.well().contains(key)) {
                String[] parts = key.split(" ", 2);
                over.put(
                        new Concern(Concern.Kind.valueOf(parts[0]), parts[1], "", List.of()),
                        note("over " + key, now, lasting));
            } else if (!situation.amiss().containsKey(key)
                    && note("unknown " + key, now, lasting) + FORGET_AFTER <= now) {
                told.remove(key);
            }
        }
        since = lasting;
        boolean due =
                Stream.concat(begun.values().stream(), over.values().stream()).anyMatch(at -> at + GATHER_FOR <= now);
        return due ? new News(dueIn(begun, now), dueIn(over, now)) : new News(List.of(), List.of());
    }

    private long note(String change, long now, Map<String, Long> lasting) {
        return lasting.computeIfAbsent(change, any -> since.getOrDefault(change, now));
    }

    private static List<Concern> dueIn(Map<Concern, Long> times, long now) {
        return times.entrySet().stream()
                .filter(each -> each.getValue() <= now)
                .map(Map.Entry::getKey)
                .toList();
    }

    private long patienceFor(Concern.Kind kind) {
        return switch (kind) {
            case BROKER, REPOSITORY, ABSENCE -> grace;
            case APPROVAL -> Math.min(grace, LONGEST_FOR_APPROVAL);
            case COMMIT, FAILURE, DRIFT -> 0;
        };
    }

    /** Returns what is to be kept. */
    Told settle(News news) {
        news.begun().forEach(concern -> told.put(concern.key(), concern.episode()));
        news.over().forEach(concern -> told.remove(concern.key()));
        return new Told(told);
    }
}
