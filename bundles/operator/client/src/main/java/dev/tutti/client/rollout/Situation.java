package dev.tutti.client.rollout;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.deployment.InstanceStatus.Standing;
import dev.tutti.client.rollout.Participant.Role;
import dev.tutti.planner.split.RolloutPolicies;
import dev.tutti.protocol.document.Clearance.State;
import dev.tutti.protocol.document.Stance;
import dev.tutti.protocol.document.Stance.Mark;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A staged revision at one moment.
 *
 * @param calm see {@link Waves}
 * @param age seconds since the revision was made
 */
record Situation(Schedule schedule, Ruling ruling, List<Participant> participants, long calm, long age) {
    /** So that no gateway can use up the numbers. */
    private static final long LONGEST_LEAP = 100_000;

    /** One that an operator has skipped holds nothing up, and if it has failed it does not count. */
    Census census() {
        return new Census(participants.stream()
                .sorted(Comparator.comparingLong(Participant::place))
                .map(each -> ruling.skipped().stream().anyMatch(each::goesBy) && !each.has(Mark.HEALTHY)
                        ? new Census.Member(each.skipped(), Role.OFFLINE)
                        : new Census.Member(each, each.role(ruling.sequence(), calm >= Advice.PATIENCE)))
                .toList());
    }

    int reporting() {
        return (int) participants.stream().filter(each -> each.stance() != null).count();
    }

    /** What instances have heard that a broker may have lost. Another organisation's word counts where it has a vote. */
    private Stream<Stance> stances() {
        return participants.stream()
                .filter(each -> each.own() || schedule.vote() != null)
                .flatMap(each -> Stream.ofNullable(each.stance()));
    }

    long highestSequence() {
        return participants.stream()
                .flatMap(each -> Stream.ofNullable(each.stance()))
                .mapToLong(Stance::sequence)
                .filter(sequence -> sequence - ruling.sequence() < LONGEST_LEAP)
                .reduce(ruling.sequence(), Math::max);
    }

    private State heard() {
        return stances().map(Stance::heard).max(Comparator.naturalOrder()).orElse(State.OPEN);
    }

    State state() {
        return heard() == State.ABORTED || ruling.sequence() == 0 ? heard() : ruling.state();
    }

    /** A gateway's word can stop a revision, and never widens one. */
    Advice advice() {
        Census census = census();
        RolloutPolicies.Vote vote = schedule.vote();
        boolean ahead = highestSequence() > ruling.sequence();
        if (heard() == State.ABORTED && ruling.state() != State.ABORTED) {
            Census failed = census.that(Role.FAILED);
            return Advice.to(ruling.in(
                    State.ABORTED, failed.size() == 0 ? "an agent has heard so" : failed.names() + " has failed"));
        } else if (ruling.state() == State.COMPLETE || ruling.state() == State.ABORTED) {
            return Advice.to(ruling);
        } else if ((ruling.sequence() == 0 && reporting() == 0)
                || (calm < Advice.RECONNECTING && (reporting() < ruling.crowd() || ahead))) {
            return Advice.toWait(ruling, "the agents to report");
        } else if (vote != null) {
            return new Ballot(vote, ruling, census, calm, age > vote.timeout(), heard().clearsAll()).next();
        }
        var waves = new Waves(schedule, ruling, census, calm);
        String breach = heard() == State.COMPLETE ? null : waves.breach();
        if (breach != null) {
            return Advice.to(ruling.in(State.ABORTED, breach));
        } else if (ahead) {
            boolean paused =
                    stances().anyMatch(each -> each.heard() == State.PAUSED && each.sequence() > ruling.sequence());
            return Advice.to(ruling.in(paused ? State.PAUSED : ruling.state(), ruling.reason())
                    .numbered(highestSequence(), 0));
        }
        return ruling.state() == State.PAUSED ? Advice.to(ruling) : waves.next();
    }

    /** {@code plain} is how the deployment would read if the revision were not staged. */
    DeploymentStatus upon(DeploymentStatus plain, boolean requireAll) {
        Advice advice = advice();
        Census census = census();
        Map<String, Role> roles = new TreeMap<>();
        census.members()
                .forEach(member -> roles.put(member.participant().status().name(), member.role()));
        int budget = schedule.pools().stream()
                .mapToInt(pool -> new Budget(census.of(pool.agents()), pool.pace()).size())
                .sum();
        State state = state();
        String note = state == State.ABORTED
                ? advice.ruling().reason()
                : advice.waitingFor().isEmpty() ? ruling.reason() : "waiting for " + advice.waitingFor();
        Census stranded = census.that(Role.STRANDED);
        if (stranded.size() > 0) {
            note += "; " + stranded.names() + " cannot go back past a deletion, or a policy forbids it";
        }
        var rollout = new RolloutStatus(
                schedule.vote() != null, state, ruling.wave(), roles, budget, note, schedule.describe());
        List<InstanceStatus> wrong = plain.instances().stream()
                .filter(each -> each.standing().hasGoneWrong())
                .toList();
        boolean ownAffair = wrong.stream().allMatch(each -> roles.containsKey(each.name()));
        if (state == State.ABORTED) {
            return plain.with(rollout, afterAbort(), false);
        } else if (!ownAffair) {
            return plain.with(rollout, plain.state(), false);
        } else if (!state.isDecided()) {
            boolean unapproved =
                    plain.instances().stream().anyMatch(each -> each.standing() == Standing.AWAITING_APPROVAL);
            DeploymentStatus.State meanwhile =
                    unapproved ? DeploymentStatus.State.AWAITING_APPROVAL : DeploymentStatus.State.DEPLOYING;
            return plain.with(
                    rollout,
                    advice.stuck() && calm >= Advice.MOMENT ? DeploymentStatus.State.FAILED : meanwhile,
                    false);
        }
        long counted = wrong.stream()
                .filter(each -> roles.get(each.name()) != Role.OFFLINE)
                .count();
        return !wrong.isEmpty()
                        && counted <= budget
                        && plain.instances().size() > plain.outstanding().size()
                ? plain.tolerating(rollout, requireAll)
                : plain.with(rollout, plain.state(), plain.complete());
    }

    private DeploymentStatus.State afterAbort() {
        if (participants.stream().anyMatch(each -> each.own() && each.status().online() && each.isOnItsWayBack())) {
            return DeploymentStatus.State.DEPLOYING;
        }
        return participants.stream()
                        .anyMatch(each -> each.has(Mark.STRANDED)
                                || (each.has(Mark.FAILED)
                                        && !each.isOnItsWayBack()
                                        && each.status().standing() == Standing.FAILED))
                ? DeploymentStatus.State.FAILED
                : DeploymentStatus.State.ROLLED_BACK;
    }
}
