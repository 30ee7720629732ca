package dev.tutti.planner.reconcile;

/** Lets what is rare happen at once, and holds what goes on to a steady pace. Times are in milliseconds. */
public final class Throttle {
    private static final long LEAST_GAP = 1_000;
    private static final long COST_OF_A_NODE = 300;

    private final long pace;
    private final long credit;
    private long paidUntil = Long.MIN_VALUE;
    private long freeAt = Long.MIN_VALUE;

    /** After a rest, {@code burst} more turns may be taken than the pace allows. */
    public Throttle(long pace, int burst) {
        this.pace = pace;
        credit = pace * burst;
    }

    public long freeAt() {
        return freeAt;
    }

    /** A turn for many nodes takes longer to pay for, so that the bytes an hour do not grow with their number. */
    public void take(long now, int nodes) {
        pay(now, Math.max(pace, COST_OF_A_NODE * nodes));
    }

    /** Puts the next turn off by all the credit that there is. */
    void exhaust(long now) {
        pay(now, credit);
    }

    private void pay(long now, long cost) {
        paidUntil = Math.max(paidUntil, now) + cost;
        freeAt = Math.max(now + LEAST_GAP, paidUntil - credit);
    }
}
