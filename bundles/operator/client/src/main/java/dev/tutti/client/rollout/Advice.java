package dev.tutti.client.rollout;

/**
 * What is to be done next.
 *
 * @param ruling the present one, if nothing is
 * @param waitingFor then, in the user's words
 * @param stuck whether that will not end without a person
 */
record Advice(Ruling ruling, String waitingFor, boolean stuck) {
    /** Milliseconds for which nothing must have happened, before reports are taken to be complete. */
    static final long MOMENT = 2_000;

    /** The same, before one that does not answer is passed over. */
    static final long PATIENCE = 10_000;

    /** The same, for agents to be back after the broker was away. */
    static final long RECONNECTING = 45_000;

    static Advice to(Ruling next) {
        return new Advice(next, "", false);
    }

    static Advice toWait(Ruling present, String reason) {
        return new Advice(present, reason, false);
    }
}
