package dev.tutti.client.rollout;

import dev.tutti.client.rollout.Participant.Role;
import dev.tutti.planner.split.RolloutPolicies;
import dev.tutti.protocol.document.Clearance.State;
import dev.tutti.protocol.document.Stance.Mark;

/**
 * Decides an all-or-nothing revision.
 *
 * @param calm see {@link Waves}
 * @param late whether the time to confirm has run out
 * @param committed whether any instance has heard a commit, though the broker may have lost it
 */
record Ballot(RolloutPolicies.Vote vote, Ruling ruling, Census census, long calm, boolean late, boolean committed) {

    Advice next() {
        if (ruling.state() == State.COMMITTED) {
            Census underWay = census.where(member ->
                    member.participant().has(Mark.READY) || member.participant().has(Mark.WORKING));
            return underWay.size() == 0
                    ? Advice.to(ruling.in(State.COMPLETE, ""))
                    : Advice.toWait(ruling, underWay.names() + " to arrive");
        }
        for (Census.Member refuser : census.that(Role.BLOCKED).members()) {
            if (!committed) {
                var status = refuser.participant().status();
                return Advice.to(ruling.in(State.ABORTED, status.name() + " did not confirm: " + status.note()));
            }
        }
        Census missing = new Census(census.byAgent().stream()
                .flatMap(agent -> missingIn(agent).members().stream())
                .toList());
        if (missing.size() == 0) {
            // Another organisation's instances are known only once they have answered.
            return census.any(each -> !each.own()) && calm < Advice.MOMENT
                    ? Advice.toWait(ruling, "late answers")
                    : Advice.to(ruling.in(State.COMMITTED, ""));
        }
        return late && !committed && calm >= Advice.MOMENT
                ? Advice.to(
                        ruling.in(State.ABORTED, missing.names() + " did not confirm within " + vote.timeout() + " s"))
                : Advice.toWait(ruling, missing.names() + " to confirm");
    }

    /** As `deploy` counts: all that are online, and at least one that takes part, of an agent whose subgraph has changed. */
    private Census missingIn(Census agent) {
        Census unprepared = agent.where(
                member -> member.role() != Role.ASIDE && !member.participant().isPrepared());
        boolean needsAll =
                vote.requireAll() || (unprepared.size() == agent.base() && unprepared.any(Participant::owes));
        return unprepared.where(member -> needsAll || member.role() != Role.OFFLINE);
    }
}
