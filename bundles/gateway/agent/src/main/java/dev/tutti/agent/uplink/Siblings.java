package dev.tutti.agent.uplink;

import java.util.Random;

/** Spreads out in time what every instance of an address could send, so that one does and the rest hear it. */
public final class Siblings {
    public static final long WINDOW = 2_000;

    private static final double MOST = 10_000;

    private Siblings() {}

    /** Most draws are near the window's end, so however many there are, few answer before the rest hear. */
    public static long delay(Random random) {
        double share = 1 + Math.log(1 - random.nextDouble()) / Math.log(MOST);
        return (long) (WINDOW * Math.max(0, share));
    }
}
