package dev.tutti.server.git;

import dev.tutti.server.Duties;
import dev.tutti.server.chores.Bell;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fetches at intervals, and when woken. It has a thread to itself, since a host may be slow. */
final class Poller implements Duties.Duty {

    /**
     * What one fetch has found.
     *
     * @param rung how often the poller had been woken when it began
     */
    record Tip(String commit, long rung, Instant fetched) {}

    private record Doubt(String occasion, long rung) {}

    private final Clone clone;
    private final Duration interval;
    private final Runnable onFetch;
    private final Bell bell = new Bell();
    private final Map<String, Doubt> doubts = new HashMap<>();
    private volatile @Nullable Tip tip;
    private volatile String trouble = "";

    Poller(Clone clone, Duration interval, Runnable onFetch) {
        this.clone = clone;
        this.interval = interval;
        this.onFetch = onFetch;
    }

    @Nullable
    Tip tip() {
        return tip;
    }

    String trouble() {
        return trouble;
    }

    void wake() {
        bell.ring();
    }

    /**
     * Whether a tip was fetched after this was first asked about an occasion. If not, a fetch is on its way. Only the
     * latest occasion of each subject is remembered.
     */
    synchronized boolean isNewerThan(Tip known, String subject, String occasion) {
        Doubt doubt = doubts.get(subject);
        if (doubt == null || !doubt.occasion().equals(occasion)) {
            doubt = new Doubt(occasion, bell.ring());
            doubts.put(subject, doubt);
        }
        return known.rung() >= doubt.rung();
    }

    @Override
    public void round() throws IOException, InterruptedException {
        long rung = bell.await(interval);
        try {
            tip = new Tip(clone.fetch(), rung, Instant.now());
            trouble = "";
        } catch (IOException | RuntimeException e) {
            trouble = String.valueOf(e.getMessage());
            bell.ring();
            throw e;
        }
        onFetch.run();
    }
}
