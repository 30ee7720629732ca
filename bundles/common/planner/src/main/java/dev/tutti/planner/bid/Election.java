package dev.tutti.planner.bid;

import static dev.tutti.planner.bid.Agenda.NEVER;

import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Finds the least loaded instance for the next term. Each hesitates, and claims only if it has heard of none that is
 * as good, so a few claims do for any number of instances.
 */
final class Election {
    private final String self;
    private final Premises premises;
    private final Random random;
    private Word.@Nullable Claim best;
    private String claimant = "";
    private long heardAt;
    private long claimAt = NEVER;
    private long restUntil = Long.MIN_VALUE;

    Election(String self, Premises premises, Random random) {
        this.self = self;
        this.premises = premises;
        this.random = random;
    }

    void hear(String from, Word.Claim claim, long now) {
        boolean opens = best == null || claim.term() > best.term();
        if (best == null
                || opens
                || (claim.term() == best.term()
                        && (claim.load() != best.load() ? claim.load() < best.load() : from.compareTo(claimant) < 0))) {
            best = claim;
            claimant = from;
            heardAt = now;
        }
        if (opens && !from.equals(self)) {
            claimAt = Math.min(claimAt, now + Pace.hesitation(random));
        }
    }

    /** An award has begun a term, or the connection is a new one. */
    void close() {
        best = null;
        claimAt = NEVER;
        restUntil = Long.MIN_VALUE;
    }

    /**
     * Returns the term that this instance has won just now, or 0.
     *
     * @param needed whether the coordinator of the last term is lost, or there has been none
     */
    long turn(long lastTerm, boolean needed, Agenda agenda) {
        if (best != null && agenda.reached(heardAt + Pace.PATIENCE)) {
            best = null;
        }
        if (best == null && !needed) {
            claimAt = NEVER;
        } else if (best == null && claimAt == NEVER && agenda.reached(restUntil)) {
            claimAt = agenda.now() + Pace.hesitation(random);
        }
        if (agenda.reached(claimAt)) {
            claimAt = NEVER;
            int load = premises.load();
            if (best == null || load < best.load()) {
                agenda.tellAll(new Word.Claim(best == null ? lastTerm + 1 : best.term(), load));
                restUntil = agenda.after(Pace.PATIENCE);
            }
        }
        if (best == null || !claimant.equals(self) || !agenda.reached(heardAt + Pace.STAND)) {
            return 0;
        }
        long won = best.term();
        best = null;
        restUntil = agenda.after(Pace.PATIENCE);
        return won;
    }
}
