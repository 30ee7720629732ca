package dev.tutti.planner.bid;

import java.util.Random;

/** How long the steps of an auction take, in milliseconds. */
final class Pace {
    /** A claim stands for so long before it counts, which is time for a better one to be heard. */
    static final long STAND = 2_000;

    /** Bidding ends once no new bidder has come for so long. */
    static final long QUIET = 2_000;

    static final long LONGEST_BIDDING = 10_000;

    /** Offers are put off by so long for each bidder more than there are seats, up to so many. */
    private static final long PER_SPARE = 1_000;

    private static final int MOST_SPARES = 3;

    /** Between repeats of what has had no effect. An offer lapses after as long. */
    static final long REPEAT = 5_000;

    /** A coordinator that has work to do, and says nothing for so long, is lost. */
    static final long PATIENCE = 12_000;

    /** The longest pause between an agent's attempts to connect, and time for one. */
    static final long RECONNECTING = 35_000;

    private static final long SPREAD = 1_000;
    private static final long LONGEST_PULSE = 30_000;
    private static final double CROWD = 10_000;

    private Pace() {}

    /** Work that has a choice of instances lets that go first which has less, and so takes none that the other needs. */
    static long courtesy(int spareBidders) {
        return PER_SPARE * Math.max(0, Math.min(spareBidders, MOST_SPARES));
    }

    /** Between pulses, where work is moved. */
    static long pulseFor(Quota quota) {
        return Math.max(SPREAD, Math.min(quota.patience() / 4, LONGEST_PULSE));
    }

    /** Most draws are near the end, so however many could speak, few do before the rest hear them. */
    static long hesitation(Random random) {
        return (long) (SPREAD * Math.max(0, 1 + Math.log(1 - random.nextDouble()) / Math.log(CROWD)));
    }
}
