package dev.tutti.client.rollout;

import dev.tutti.client.rollout.Participant.Role;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.protocol.document.Clearance.State;
import dev.tutti.protocol.document.Share;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what follows in a staged rollout. It goes by the reports alone, so any operator comes to the same.
 *
 * @param calm for how many milliseconds none of the counts has changed
 */
record Waves(Schedule schedule, Ruling ruling, Census census, long calm) {

    /** Why the rollout is to be aborted; null if it is not. */
    @Nullable
    String breach() {
        for (Schedule.Pool pool : schedule.pools()) {
            Census all = census.of(pool.agents());
            var budget = new Budget(all, pool.pace());
            Census failed = canariesIn(all, Role.FAILED);
            if (failed.size() > 0) {
                return "the canary " + failed.names() + " has failed";
            } else if (budget.isExceeded()) {
                return "the failure budget of " + budget.size() + " is exceeded by "
                        + all.that(Role.FAILED).names();
            }
        }
        return null;
    }

    /** Those that need a canary: the pool, and each agent or pattern in it that has replicas or may have. */
    private static List<Census> groupsIn(Census pool) {
        return Stream.concat(Stream.of(pool), pool.byPattern().stream())
                .filter(some -> some.size() > 1 || some.any(each -> !each.own()))
                .toList();
    }

    /** Those with this role, of whose like none is healthy yet. */
    private static Census canariesIn(Census pool, Role role) {
        return Stream.concat(Stream.of(pool), groupsIn(pool).stream())
                .filter(some -> some.count(role) > 0 && some.count(Role.HEALTHY) == 0)
                .findFirst()
                .orElse(new Census(List.of()))
                .that(role);
    }

    Advice next() {
        Map<String, Share> shares = new TreeMap<>(ruling.shares());
        List<Advice> waits = new ArrayList<>();
        for (Schedule.Pool pool : schedule.pools()) {
            Census all = census.of(pool.agents());
            Advice wait = waitBeforeWave(pool, all);
            if (wait == null && all.count(Role.READY, Role.CLOSED) > 0) {
                shares.keySet().removeAll(pool.agents());
                shares.putAll(Wave.next(all, pool.pace()));
                wait = waitFor(all.count(Role.READY) > 0 ? "the wave to start" : "a window to open");
            }
            Stream.ofNullable(wait != null ? wait : waitBeforeEnd(pool, all)).forEach(waits::add);
        }
        if (waits.isEmpty()) {
            return Advice.to(ruling.in(State.COMPLETE, ""));
        } else if (shares.equals(ruling.shares())) {
            shares.putAll(awaited());
        }
        return new Advice(
                ruling.opening(shares),
                waits.get(0).waitingFor(),
                waits.stream().allMatch(Advice::stuck));
    }

    private @Nullable Advice waitBeforeWave(Schedule.Pool pool, Census all) {
        Census silent = all.that(Role.SILENT);
        Census called = all.where(this::isCalled);
        var budget = new Budget(all, pool.pace());
        boolean untried = all.count(Role.HEALTHY) == 0;
        if (all.count(Role.WORKING) > 0) {
            return waitFor(all.that(Role.WORKING).names() + " to be healthy for "
                    + pool.pace().healthyFor() + " s");
        } else if (canariesIn(all, Role.SILENT).size() > 0 || budget.isInDoubt()) {
            // The revision may be what has cut them off.
            return waitFor(
                    silent.names()
                            + " to come back, after going offline in mid-update; `tutti rollout resume --skip` goes on without");
        } else if (calm >= Advice.PATIENCE) {
            return null;
        } else if (called.size() + silent.size() > 0) {
            return waitFor((called.size() > 0 ? called : silent).names() + " to answer");
        }
        boolean unfilled = untried || all.count(Role.READY) < budget.nextWave();
        return unfilled && all.count(Role.PREPARING) > 0
                ? waitFor(all.that(Role.PREPARING).names() + " to be ready")
                : null;
    }

    /** It is in the present wave, and has not said that it has begun. */
    private boolean isCalled(Census.Member member) {
        return !member.role().hasBegun()
                && ruling.clearanceFor(member.agent())
                        .share()
                        .includes(member.participant().place());
    }

    /** Once it has ended, all that are left start as soon as they can. So those must not be many, or the first. */
    private @Nullable Advice waitBeforeEnd(Schedule.Pool pool, Census all) {
        var budget = new Budget(all, pool.pace());
        Census gone =
                all.that(Role.OFFLINE).where(member -> member.participant().stance() != null);
        if (all.count(Role.PREPARING) > 0) {
            return waitFor(all.that(Role.PREPARING).names() + " to be ready");
        } else if (all.count(Role.BLOCKED) > 0 && all.count(Role.BLOCKED, Role.FAILED) > budget.size()) {
            return new Advice(
                    ruling,
                    all.that(Role.BLOCKED).names()
                            + ", which cannot take the revision up; `tutti rollout resume --skip` goes on without",
                    true);
        }
        for (Census some : groupsIn(all)) {
            Census concerned = some.where(member -> member.role() != Role.ASIDE);
            if (some.count(Role.HEALTHY) == 0 && concerned.any(Participant::owes)) {
                return waitFor(
                        "a canary among " + concerned.names() + "; `tutti rollout resume --skip` goes on without");
            }
        }
        Census absent = all.that(Role.OFFLINE, Role.SILENT)
                .where(member -> member.participant().owes());
        if (budget.isAtRiskFrom(absent.size())) {
            return waitFor(absent.names() + " to come back, since more than the budget may fail if they catch up by"
                    + " themselves; `tutti rollout resume --skip` goes on without");
        }
        boolean outage = gone.size() > Math.max(1, all.count(Role.HEALTHY, Role.ASIDE, Role.FAILED));
        if (outage || (gone.size() > 0 && calm < Advice.RECONNECTING)) {
            return waitFor(gone.names() + " to come back");
        }
        return all.any(each -> !each.own()) && calm < Advice.MOMENT ? waitFor("late answers") : null;
    }

    /** A wave that waits for another agent's would never end, so that agent's next instances join it. */
    private Map<String, Share> awaited() {
        Census working = census.that(Role.WORKING);
        Map<String, Share> more = new TreeMap<>();
        for (Schedule.Pool pool : working.any(Participant::isIdle) ? schedule.pools() : List.<Schedule.Pool>of()) {
            var budget = new Budget(census.of(pool.agents()), pool.pace());
            for (Census some : budget.pool().byPattern()) {
                String agent = some.members().get(0).pattern();
                Census others = working.where(member -> !member.pattern().equals(agent));
                Census atWork = some.that(Role.WORKING);
                int begun = some.count(Role.WORKING, Role.HEALTHY);
                boolean one = atWork.size() == 0
                        && others.any(each -> each.waits(unit -> unit.waitsFor(agent))
                                || (schedule.heirs()
                                                .getOrDefault(each.pattern(), List.of())
                                                .contains(agent)
                                        && each.waits(Status::waitsForSuccessor)));
                boolean all = !atWork.any(each -> !each.isIdle())
                        && others.any(each -> each.waits(unit -> unit.waitsForDependantsOn(agent)));
                long rest = some.where(this::isCalled).size() + some.count(Role.SILENT) > 0
                        ? Advice.PATIENCE
                        : begun > 0 ? Advice.MOMENT : 0;
                if ((one || all) && calm >= rest && some.count(Role.SILENT) <= begun) {
                    int size = pool.pace().next(begun, some.base());
                    more.putAll(Wave.of(some, all ? size : budget.bears(size), Map.of()));
                }
            }
        }
        return more;
    }

    private Advice waitFor(String reason) {
        return Advice.toWait(ruling, reason);
    }
}
