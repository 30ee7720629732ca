package dev.tutti.planner.bid;

import static java.util.Objects.requireNonNull;

/** What the instances of an agent say to each other about one group. */
public sealed interface Word permits Award, Word.Claim, Word.Pulse, Word.Bid, Word.Offer {
    /**
     * To all: its sender would coordinate.
     *
     * @param load in percent of its cores
     */
    record Claim(long term, int load) implements Word {}

    /** To all: the coordinator is still there. */
    record Pulse(long term) implements Word {}

    /** To the coordinator alone, in answer to the award of this term and serial. */
    record Bid(long term, long serial, Stance stance, int price, Quota quota) implements Word {
        public Bid {
            requireNonNull(stance);
            requireNonNull(quota);
        }
    }

    /** To one bidder: it is to reserve the capacity, if the price still holds. */
    record Offer(long term, long serial, int price) implements Word {}

    /** Where a bidder stands. */
    enum Stance {
        /** It runs the work. */
        HOLDING,
        /** It has set the capacity aside. */
        RESERVED,
        WILLING,
        /** It does not run the work, and is not going to. */
        UNWILLING
    }
}
