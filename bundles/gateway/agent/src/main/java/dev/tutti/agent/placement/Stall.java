package dev.tutti.agent.placement;

import dev.tutti.planner.bid.Auction;
import dev.tutti.planner.bid.Lot;
import dev.tutti.planner.bid.Needs;
import dev.tutti.planner.bid.Party;
import dev.tutti.planner.bid.Premises;
import dev.tutti.planner.bid.Quota;
import dev.tutti.planner.bid.Quote;
import dev.tutti.planner.bid.Resources;
import dev.tutti.planner.bid.Stake;

/** This instance at the auction of one lot. The lot's terms change with each revision, and the auction goes on. */
final class Stall implements Premises {
    private final Lots lots;
    private final Wire wire;
    private final Auction auction;
    private Lot lot;
    private Quota quota;

    Stall(Lots lots, Wire wire, Lot lot, Quota quota, Stake stake) {
        this.lots = lots;
        this.wire = wire;
        this.lot = lot;
        this.quota = quota;
        auction = new Auction(
                lots.self(),
                wire.uplink().keyring().ownKey(),
                stake,
                this,
                lots.platform().random());
    }

    void revise(Lot next, Quota asked) {
        lot = next;
        quota = asked;
    }

    Lot lot() {
        return lot;
    }

    Wire wire() {
        return wire;
    }

    Auction auction() {
        return auction;
    }

    @Override
    public Quota quota() {
        return quota;
    }

    @Override
    public boolean matches() {
        return lots.matches(lot);
    }

    @Override
    public boolean isRunning() {
        return lots.isRunning(lot);
    }

    @Override
    public boolean takesRoom() {
        return !lot.needs().amounts().equals(Resources.NONE);
    }

    @Override
    public int load() {
        return lots.capacity().means().load();
    }

    /** A holder's needs are among the reservations already. */
    @Override
    public Quote quote() {
        String lacking = auction.stake().holds() ? null : lots.inputLackedBy(lot);
        return lacking != null
                ? new Quote(0, "no value for the input " + lacking, "")
                : lots.capacity().means().quote(auction.stake().holds() ? Needs.NONE : lot.needs(), lots::roundTripTo);
    }

    @Override
    public boolean reserve() {
        return lots.reserve(lot) == null;
    }

    @Override
    public boolean hasLeft(Party instance) {
        var keyring = wire.uplink().keyring();
        return keyring.directories().revokes(keyring.self().address().organisation(), instance.key());
    }

    @Override
    public long date() {
        return lots.platform().clock().millis();
    }
}
