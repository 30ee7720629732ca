package dev.tutti.planner.bid;

import java.util.ArrayList;
import java.util.List;

/** What one turn of an auction has to send, and when the next is due. */
public final class Agenda {
    static final long NEVER = Long.MAX_VALUE;

    /**
     * A word on its way.
     *
     * @param to the name of an instance; nothing for all
     * @param sealingKey nothing for the one that they share
     */
    public record Post(String to, String sealingKey, Word word) {}

    private final long now;
    private final List<Post> posts = new ArrayList<>();
    private long next = NEVER;
    private boolean withdraws;

    Agenda(long now) {
        this.now = now;
    }

    public List<Post> posts() {
        return posts;
    }

    /** Whether the award that the broker keeps of this instance is out of date, and is to be cleared. */
    public boolean withdraws() {
        return withdraws;
    }

    public long next() {
        return next;
    }

    long now() {
        return now;
    }

    /** If the time has not come, a turn is due then. */
    boolean reached(long time) {
        next = time > now ? Math.min(next, time) : next;
        return time <= now;
    }

    /** Returns that time, at which a turn is due. */
    long after(long millis) {
        next = Math.min(next, now + millis);
        return now + millis;
    }

    void tellAll(Word word) {
        tell("", "", word);
    }

    void tell(String instance, String sealingKey, Word word) {
        posts.add(new Post(instance, sealingKey, word));
    }

    void withdraw() {
        withdraws = true;
    }
}
