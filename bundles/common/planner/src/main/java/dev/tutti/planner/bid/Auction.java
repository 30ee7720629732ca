package dev.tutti.planner.bid;

import static dev.tutti.planner.bid.Agenda.NEVER;

import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * One instance's part in placing one group: it bids, takes part in elections, and may coordinate. It does no I/O and
 * reads no clock. All that it says goes through the broker, also to itself, so one that is cut off decides nothing.
 */
public final class Auction {
    /** So that no instance can use up the numbers of terms and awards. */
    private static final long LONGEST_LEAP = 1_000_000_000;

    private final Party self;
    private final String sealingKey;
    private final Premises premises;
    private final Random random;
    private final Bidder bidder;
    private final Election election;
    private @Nullable Award award;
    private @Nullable Coordinator coordinator;

    /** The award whose holders this instance's first has taken over. */
    private @Nullable Award succeeded;

    /** What the broker has shown on this connection: the last from here, and the highest from any other. */
    private @Nullable Award own;

    private @Nullable Award others;
    private boolean connected;
    private boolean asked;
    private long restoreAt = NEVER;
    private long waitingSince = NEVER;
    private long aliveAt;

    public Auction(Party self, String sealingKey, Stake stake, Premises premises, Random random) {
        this.self = self;
        this.sealingKey = sealingKey;
        this.premises = premises;
        this.random = random;
        award = stake.award();
        bidder = new Bidder(self, stake, premises);
        election = new Election(self.name(), premises, random);
    }

    public Stake stake() {
        return bidder.stake(award);
    }

    /** Whether the broker keeps an award that this instance has sent. */
    public boolean hasPublished() {
        return own != null;
    }

    /** The broker is about to send the awards that it keeps. Times are milliseconds on a clock that never goes back. */
    public void connected(long now) {
        connected = true;
        own = null;
        others = null;
        succeeded = null;
        restoreAt = award == null ? NEVER : now + Pace.STAND + Pace.hesitation(random);
        waitingSince = NEVER;
        aliveAt = now + Pace.RECONNECTING;
        election.close();
        bidder.speakAgain();
        coordinator =
                award != null && award.coordinator().equals(self) ? new Coordinator(award, null, premises, now) : null;
    }

    public void disconnected() {
        connected = false;
    }

    public void hear(Party from, Word word, long now) {
        if (leaps(word)) {
            return;
        } else if (word instanceof Award heard) {
            hearAward(from, heard, now);
        } else if (word instanceof Word.Claim claim && claim.term() > term()) {
            election.hear(from.name(), claim, now);
        } else if (word instanceof Word.Claim) {
            // Its sender has not found the award on the broker, or cannot open it.
            restoreAt = Math.min(restoreAt, now + Pace.hesitation(random));
        } else if (word instanceof Word.Bid bid && coordinator != null) {
            coordinator.hear(from, bid, now);
        } else if (award != null && award.coordinator().equals(from)) {
            hearCoordinator(award, word, now);
        }
    }

    private boolean leaps(Word word) {
        return word instanceof Award heard
                ? heard.term() > term() + LONGEST_LEAP
                        || heard.serial() > (award == null ? 0 : award.serial()) + LONGEST_LEAP
                : word instanceof Word.Claim claim && claim.term() > term() + LONGEST_LEAP;
    }

    private void hearCoordinator(Award current, Word word, long now) {
        if (word instanceof Word.Offer offer && current.is(offer.term(), offer.serial())) {
            bidder.consider(offer);
        } else if (word instanceof Word.Pulse pulse && pulse.term() == current.term()) {
            aliveAt = now;
            waitingSince = NEVER;
            asked = current.quota().patience() > 0;
            if (coordinator != null) {
                coordinator.echo(now);
            }
        }
    }

    private void hearAward(Party from, Award heard, long now) {
        if (from.equals(self)) {
            own = heard;
        } else if (heard.outranks(others)) {
            others = heard;
        }
        Award before = award;
        restoreAt = before == null || !before.outranks(heard) ? NEVER : restoreAt;
        if (!heard.outranks(before)) {
            return;
        }
        award = heard;
        waitingSince = NEVER;
        aliveAt = Math.max(aliveAt, now);
        bidder.speakAgain();
        boolean sameTerm = before != null
                && before.term() == heard.term()
                && before.coordinator().equals(heard.coordinator());
        if (!sameTerm) {
            election.close();
        }
        if (!heard.coordinator().equals(self)) {
            coordinator = null;
        } else if (sameTerm && coordinator != null) {
            coordinator.follow(heard, now);
        } else {
            boolean overtaken = before != null && heard.serial() == 1 && !before.equals(succeeded);
            coordinator = new Coordinator(heard, before != null && overtaken ? before.holders() : null, premises, now);
        }
    }

    public Agenda turn(long now) {
        var agenda = new Agenda(now);
        bidder.obey(award);
        if (!connected) {
            return agenda;
        }
        boolean waits = award == null
                ? premises.matches()
                : bidder.turn(award, asked, agenda)
                        || (premises.matches() && award.holders().stream().anyMatch(premises::hasLeft));
        asked = false;
        waitingSince = waits ? Math.min(waitingSince, now) : NEVER;
        if (waits || premises.matches()) {
            elect(agenda);
        }
        if (coordinator != null) {
            coordinator.turn(agenda);
        }
        keepOnBroker(agenda);
        return agenda;
    }

    private void elect(Agenda agenda) {
        long won = election.turn(term(), award == null || isLost(award, agenda), agenda);
        if (won > 0) {
            succeeded = award;
            restoreAt = NEVER;
            own = null;
            Quota quota =
                    award == null || premises.quota().supersedes(award.quota()) ? premises.quota() : award.quota();
            agenda.tellAll(new Award(
                    won, 1, premises.date(), self, sealingKey, quota, award == null ? List.of() : award.holders()));
        }
    }

    /** Unless work is moved, nobody listens for a coordinator that has nothing to decide. */
    private boolean isLost(Award current, Agenda agenda) {
        long patience = current.quota().patience();
        return premises.hasLeft(current.coordinator())
                || (waitingSince != NEVER && agenda.reached(waitingSince + Pace.PATIENCE))
                || (patience > 0 && agenda.reached(aliveAt + patience));
    }

    /** Any instance puts back an award that the broker has lost, and takes away its own once there is a higher. */
    private void keepOnBroker(Agenda agenda) {
        if (award != null && agenda.reached(restoreAt)) {
            restoreAt = NEVER;
            // The coordinator's copy would replace the newer award that it may just have sent.
            if (coordinator == null || !coordinator.awaitsEcho()) {
                agenda.tellAll(award);
            }
        } else if (own != null && others != null && others.outranks(own) && coordinator == null) {
            own = null;
            agenda.withdraw();
        }
    }

    private long term() {
        return award == null ? 0 : award.term();
    }
}
