package dev.tutti.twins.internal;

/** Counts messages by the second, so that a flood of them brings no flood of answers. */
final class Meter {
    private final int most;
    private long second;
    private int count;

    Meter(int most) {
        this.most = most;
    }

    /** Counts one, and returns whether it is to be answered. The first of each second that is not, is refused. */
    boolean admits() throws Refusal {
        long now = System.nanoTime() / 1_000_000_000;
        count = now == second ? count + 1 : 1;
        second = now;
        if (count == most + 1) {
            throw new Refusal(
                    Refusal.TOO_MANY, "over " + most + " messages a second; readings are still taken, with no answer");
        }
        return count <= most;
    }
}
