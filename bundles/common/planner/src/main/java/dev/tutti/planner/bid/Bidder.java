package dev.tutti.planner.bid;

import dev.tutti.planner.bid.Stake.Role;
import dev.tutti.planner.bid.Word.Stance;
import org.jspecify.annotations.Nullable;

/** Does as the award says, and speaks up only while that is not as it should be. */
final class Bidder {
    /** A load that flickers is no reason to decline an offer. */
    private static final int TOLERANCE = 2;

    private final Party self;
    private final Premises premises;
    private Role role;
    private @Nullable Quote quote;
    private @Nullable Stance told;
    private long repeatAt;
    private long quotedFor;

    Bidder(Party self, Stake stake, Premises premises) {
        this.self = self;
        this.premises = premises;
        role = stake.role();
        quote = stake.quote();
    }

    Stake stake(@Nullable Award award) {
        return new Stake(role, award, quote);
    }

    /** What it has to say, it says in the next turn. */
    void speakAgain() {
        told = null;
    }

    /** Another deployment may have taken the capacity since the bid, or some of it, which raises the price. */
    void consider(Word.Offer offer) {
        if (role == Role.NONE && premises.matches()) {
            quote = premises.quote();
            if (!quote.refuses() && quote.price() <= offer.price() + TOLERANCE && premises.reserve()) {
                role = Role.RESERVED;
            }
        }
        told = Stance.WILLING;
        repeatAt = Long.MIN_VALUE;
    }

    /** Needs no broker. One that is not named keeps the work for as long as there is a seat for it. */
    void obey(@Nullable Award award) {
        boolean seated = award != null && award.holders().contains(self);
        if (role == Role.RESIGNED) {
            role = seated ? role : Role.NONE;
        } else if (!premises.matches()) {
            role = Role.NONE;
        } else if (seated) {
            role = role != Role.NONE || premises.reserve() ? Role.HOLDING : role;
        } else if (award != null && award.vacancies() <= 0 && !premises.quota().supersedes(award.quota())) {
            role = Role.NONE;
        }
    }

    /**
     * Returns whether it waits for the coordinator.
     *
     * @param asked whether the coordinator wants to know that it is still there
     */
    boolean turn(Award award, boolean asked, Agenda agenda) {
        boolean seated = award.holders().contains(self);
        Stance stance = stance(award, seated, agenda);
        boolean waits = premises.quota().supersedes(award.quota())
                || (stance == Stance.UNWILLING
                        ? seated && !premises.isRunning()
                        : seated ? award.vacancies() < 0 : award.vacancies() > 0);
        if (seated && stance == Stance.UNWILLING && premises.isRunning()) {
            // Its successor must not start before it has stopped.
            return false;
        } else if ((waits && (stance != told || agenda.reached(repeatAt)))
                || (told == Stance.WILLING && stance == Stance.UNWILLING)
                || (asked && seated)) {
            role = seated && stance == Stance.UNWILLING ? Role.RESIGNED : role;
            told = stance;
            repeatAt = agenda.after(Pace.REPEAT);
            var bid = new Word.Bid(award.term(), award.serial(), stance, price(stance, waits), premises.quota());
            agenda.tell(award.coordinator().name(), award.sealingKey(), bid);
        }
        return waits;
    }

    private Stance stance(Award award, boolean seated, Agenda agenda) {
        if (role == Role.HOLDING || role == Role.RESERVED) {
            return role == Role.HOLDING ? Stance.HOLDING : Stance.RESERVED;
        } else if (seated || award.vacancies() <= 0 || !premises.matches()) {
            return Stance.UNWILLING;
        }
        // Capacity may come free at any time. Figures that only flicker are not worth a write and a report.
        agenda.after(Pace.REPEAT);
        Quote fresh = premises.quote();
        long revision = premises.quota().revision();
        if (quote == null
                || told == null
                || revision != quotedFor
                || !fresh.refusal().equals(quote.refusal())) {
            quote = fresh;
            quotedFor = revision;
            told = told == null && fresh.refuses() ? Stance.UNWILLING : told;
        }
        return quote.refuses() ? Stance.UNWILLING : Stance.WILLING;
    }

    /** One that ran the work before the group had a count has never been asked. */
    private int price(Stance stance, boolean matters) {
        if (quote == null && matters && stance != Stance.UNWILLING) {
            quote = premises.quote();
        }
        return quote == null ? 0 : quote.price();
    }
}
