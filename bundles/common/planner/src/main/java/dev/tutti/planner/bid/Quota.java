package dev.tutti.planner.bid;

/**
 * What a revision asks for.
 *
 * @param revision its rank
 * @param patience milliseconds of silence after which a holder loses the work; 0 for never
 */
public record Quota(long revision, int count, long patience) {
    /** Every instance is told of every holder, so their number has a cap. */
    public static final int MOST = 256;

    public Quota {
        if (count < 0 || count > MOST || patience < 0) {
            throw new IllegalArgumentException("no group asks for that");
        }
    }

    /** An update that asks for the same is no news, and so nobody is told of it. */
    boolean supersedes(Quota other) {
        return revision > other.revision && (count != other.count || patience != other.patience);
    }
}
