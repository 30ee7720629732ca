package dev.tutti.client.deployment;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.client.session.TimeIsUpException;
import dev.tutti.identity.Address;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Follows a deployment to its end, and meanwhile puts back whatever the broker loses. */
record Follower(Deployment deployment, Session session, Roster roster, Watch watch, Publisher publisher) {
    /** After a failure, what does not depend on it is given a little time, so that the last word is a steady one. */
    private static final long QUIET_FOR = 400;

    private static final long LONGEST_AFTER_FAILURE = 10_000;
    private static final Duration DOUBT_AFTER = Duration.ofSeconds(8);

    /** Those that say what they wait for, which may take all day, are doubted ever less often. */
    private static final long LONGEST_TRUST = Duration.ofMinutes(5).toMillis();

    /** A rollout also goes on when nothing has happened for a while. */
    private static final long STEP_EVERY = 1_000;

    /** An assessment takes time for each instance, so among many the news is gathered: for a millisecond for each four. */
    private static final int INSTANCES_PER_MILLISECOND = 4;

    DeploymentStatus follow(@Nullable Proposal own, Audience audience, Observer observer)
            throws IOException, InterruptedException {
        long wrongSince = -1;
        long trust = DOUBT_AFTER.toMillis();
        while (true) {
            if (session.connection() == null) {
                observer.cutOff(session.lastLoss());
            }
            session.sync();
            History history = deployment.history();
            Details details = deployment.details(history);
            publisher.publish(history, details);
            checkStillCurrent(own, history, details);
            publisher.answerWants(history, details);
            long version = version();
            boolean rolling = deployment.stages().step(history);
            if (history.rank() != deployment.history().rank()) {
                continue;
            }
            DeploymentStatus status = deployment.assess(history, audience);
            observer.progress(status);
            if (status.complete() && (status.succeeded() || status.state() == DeploymentStatus.State.DRIFTED)) {
                publisher.clear(history, details.garbage(), publisher.stockOf(history, details));
                return status;
            }
            long now = session.line().millis();
            wrongSince = !status.hasGoneWrong() ? -1 : wrongSince < 0 ? now : wrongSince;
            long patience = wrongSince < 0
                    ? (rolling ? STEP_EVERY : trust)
                    : Math.min(
                            wrongSince + LONGEST_AFTER_FAILURE - now,
                            status.isBusy() ? LONGEST_AFTER_FAILURE : QUIET_FOR);
            try {
                if (patience <= 0 || !awaitNews(status, version, patience)) {
                    if (wrongSince >= 0) {
                        return status;
                    } else if (!rolling) {
                        roster.callRoll(laggards(status), DOUBT_AFTER);
                        boolean held = status.instances().stream().anyMatch(InstanceStatus::isHeld);
                        trust = held ? Math.min(2 * trust, LONGEST_TRUST) : DOUBT_AFTER.toMillis();
                    }
                }
            } catch (TimeIsUpException e) {
                if (wrongSince >= 0) {
                    return status;
                }
                throw e;
            }
        }
    }

    private boolean awaitNews(DeploymentStatus status, long version, long patience)
            throws IOException, InterruptedException {
        String awaited = awaited(status);
        session.await(awaited, status.instances().size() / INSTANCES_PER_MILLISECOND, () -> false);
        return session.await(awaited, patience, () -> version() != version || !session.isSynced());
    }

    void checkStillCurrent(@Nullable Proposal own, History newest, Details details)
            throws IOException, InterruptedException {
        if (own == null || own.history().rank() == newest.rank()) {
            return;
        }
        History.Entry winner = newest.current();
        String other = "revision " + winner.revision().number() + " by " + winner.author();
        if (newest.includes(own.history().current().revision())) {
            throw new OvertakenException("revision " + own.revision() + " has been superseded by " + other, false);
        }
        publisher.withdraw(own.history(), own.details(), newest, details);
        throw new OvertakenException(
                "revision " + own.revision() + " lost to " + other
                        + ", which was made at the same time and runs instead; look at it, then deploy again",
                true);
    }

    private long version() {
        return deployment.version() + roster.version();
    }

    /** Online by the broker's word, and yet they have not even taken the revision up. */
    private static Set<Address> laggards(DeploymentStatus status) {
        return status.outstanding().stream()
                .filter(instance -> instance.online() && instance.standing() == InstanceStatus.Standing.BEHIND)
                .map(InstanceStatus::agent)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private static String awaited(DeploymentStatus status) {
        return status.outstanding().stream().limit(5).map(InstanceStatus::name).collect(joining(", "));
    }
}
