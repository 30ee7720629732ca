package dev.tutti.agent.rollout;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.deployment.Gate;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.reconcile.Course;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.document.Clearance;
import dev.tutti.protocol.document.Clearance.State;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Share;
import dev.tutti.protocol.document.Staging;
import dev.tutti.protocol.document.Stance;
import dev.tutti.protocol.document.Stance.Mark;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** This instance's part in one revision that starts only with a clearance. It obeys, and never widens by itself. */
public final class Participation {
    /** Executors come a moment after the agent, and no revision is to be refused for that. */
    private static final long UNFIT_AFTER = 3_000;

    /** An instance that is new runs the stable revision first, so that it has that to go back to. */
    private static final long STABLE_WITHIN = Duration.ofMinutes(2).toMillis();

    /** One operator may abort just as another completes. */
    private static final long RETREAT_KEPT_FOR = Duration.ofDays(1).toMillis();

    /** Of that day, after a restart, since the clock may have been set meanwhile. */
    private static final long LEAST_LEFT = Duration.ofMinutes(10).toMillis();

    /**
     * What outlasts a restart.
     *
     * @param confirmed whether it has said that it is ready while all was still open
     * @param completed the date at which it learnt that the rollout was complete, or 0
     */
    public record Memo(Clearances.Signed heard, boolean confirmed, boolean proven, boolean failed, long completed) {}

    private final Platform platform;
    private final Reconciler reconciler;
    private final Path file;
    private final Staging staging;
    private final long rank;
    private final long place;
    private final Clearances clearances;
    private final long stableBy;
    private Memo saved;
    private boolean confirmed;
    private boolean proven;
    private boolean failed;
    private long completed;
    private boolean stranded;
    private boolean bidding;
    private boolean stableLost;
    private Mark readiness = Mark.PREPARING;
    private long unfitAt = Platform.NEVER;
    private long provenAt = Platform.NEVER;
    private long dropRetreatAt = Platform.NEVER;

    public Participation(
            Platform platform, Uplink uplink, DeploymentId id, Path folder, Head head, Reconciler reconciler) {
        this.platform = platform;
        this.reconciler = reconciler;
        file = folder.resolve("rollout.json");
        staging = requireNonNull(head.staging());
        rank = head.revision().rank();
        place = Share.placeOf(uplink.self(), head.salt());
        saved = remembered();
        confirmed = saved.confirmed();
        proven = saved.proven();
        failed = saved.failed();
        completed = saved.completed();
        clearances = new Clearances(platform, uplink, id, staging, saved.heard());
        Head stable = staging.stable();
        stableBy =
                stable != null && stable.revision().rank() > reconciler.course().head()
                        ? platform.now() + STABLE_WITHIN
                        : Long.MIN_VALUE;
    }

    private Memo remembered() {
        var blank = new Memo(new Clearances.Signed(Clearance.none(rank), "", ""), false, false, false, 0);
        try {
            Memo memo = Json.read(Memo.class, file);
            return memo.heard().clearance().revision() == rank ? memo : blank;
        } catch (IOException missingOrDamaged) {
            return blank;
        }
    }

    public long rank() {
        return rank;
    }

    public State state() {
        return clearances.state();
    }

    /** Whether it has been aborted, and this is the revision that all go back to. */
    public boolean reinstates(long revision) {
        Head stable = staging.stable();
        return state() == State.ABORTED && stable != null && stable.revision().rank() == revision;
    }

    public void connected() {
        clearances.connected();
    }

    public void hear(Letter letter, Message message) throws IOException {
        clearances.hear(letter, message);
    }

    /** Call before any revision is taken up in this turn. */
    public void steer(long now) {
        long running = reconciler.course().head();
        readiness = Mark.PREPARING;
        if (running <= staging.settled() || now >= dropRetreatAt) {
            reconciler.dropRetreat();
        }
        boolean recalled = running > staging.settled() && (state() == State.ABORTED || running <= staging.abandoned());
        stranded = recalled && !reconciler.retreat(failure());
        if (state() == State.COMPLETE && running == rank && dropRetreatAt == Platform.NEVER) {
            long date = platform.clock().millis();
            completed = completed == 0 ? date : Math.min(completed, date);
            dropRetreatAt = now + Math.max(LEAST_LEFT, completed + RETREAT_KEPT_FOR - date);
        }
    }

    /** A stable revision that cannot be had must not keep the instance from the one that may mend that. */
    public boolean goesWithoutStable(boolean stalled, long now) {
        stableLost |= stalled && now >= stableBy;
        return stableLost && state() != State.ABORTED;
    }

    /** {@code fitness} and {@code room} say what it lacks for the revision. Once all may start, only room is waited for here. */
    public Gate.@Nullable Hold hold(Head head, Blueprint blueprint, Gate fitness, Gate room, Gate window, long now) {
        Gate.Hold lack = state().isDecided() ? null : fitness.hold(head, blueprint, now);
        lack = lack != null ? lack : room.hold(head, blueprint, now);
        unfitAt = lack == null ? Platform.NEVER : Math.min(unfitAt, now + UNFIT_AFTER);
        Course course = reconciler.course();
        if (lack != null) {
            readiness = now >= unfitAt ? Mark.UNFIT : Mark.PREPARING;
            return new Gate.Hold(lack.reason(), now >= unfitAt ? lack.until() : Math.min(unfitAt, lack.until()));
        } else if (now < stableBy && !state().isDecided() && course.good() != course.head() && failure() == null) {
            return new Gate.Hold("the stable revision to come up", stableBy);
        }
        Gate.Hold closed = window.hold(head, blueprint, now);
        readiness = closed == null || staging.isAllOrNothing() ? Mark.READY : Mark.CLOSED;
        confirmed |= staging.isAllOrNothing() && !state().isDecided();
        if (closed != null && (state().clearsAll() || !staging.isAllOrNothing())) {
            return closed;
        } else if (clearances.letsStart(place)) {
            return null;
        }
        String awaited = staging.isAllOrNothing()
                ? "the deployer's commit or abort; it is prepared"
                : state() == State.PAUSED ? "the rollout to be resumed" : "its wave";
        return new Gate.Hold(awaited, Platform.NEVER);
    }

    /** That of an operation of the update, if there is one. */
    private @Nullable Failure failure() {
        Failure setback = reconciler.course().setback();
        return setback != null && !setback.isRecall()
                ? setback
                : reconciler.statuses().values().stream()
                        .map(Status::failure)
                        .filter(failure -> failure != null && failure.attempt() != 0)
                        .findFirst()
                        .orElse(null);
    }

    /**
     * Call after the reconciler has advanced. Returns when it next has something to do.
     *
     * @param bids whether work that stands by may be about to start here, for which the next wave has to wait
     */
    public long observe(boolean bids, long now) {
        bidding = bids;
        Course course = reconciler.course();
        boolean trial = course.head() == rank && !state().isDecided();
        long due = Platform.NEVER;
        if (trial && !staging.isAllOrNothing()) {
            due = judge(course, now);
        } else if (course.head() == rank && state() == State.COMMITTED && confirmed && !proven && failure() != null) {
            failed = true;
            clearances.abort();
            due = now;
        }
        proven |= staging.isAllOrNothing() && course.good() == rank;
        remember();
        return Math.min(Math.min(due, clearances.relay()), now < dropRetreatAt ? dropRetreatAt : Platform.NEVER);
    }

    /** While waves are under way, a check that fails after the update counts as a failure of the update. */
    private long judge(Course course, long now) {
        Collection<Status> units = reconciler.statuses().values();
        boolean arrived = course.good() == rank;
        Failure drift = units.stream()
                .map(Status::failure)
                .filter(failure -> arrived && failure != null)
                .findFirst()
                .orElse(null);
        failed |= failure() != null || drift != null;
        if (drift != null && reconciler.retreat(drift)) {
            return now;
        }
        boolean healthy = arrived && !bidding && units.stream().allMatch(Status::settled);
        provenAt = !healthy ? Platform.NEVER : Math.min(provenAt, now + 1_000L * staging.healthyFor());
        proven |= now >= provenAt;
        return proven ? Platform.NEVER : provenAt;
    }

    private void remember() {
        var memo = new Memo(clearances.highest(), confirmed, proven, failed, completed);
        try {
            if (!memo.equals(saved)) {
                platform.disk().replace(file, Json.write(memo));
                saved = memo;
            }
        } catch (IOException e) {
            // The next turn tries again, and the broker has the clearance too.
        }
    }

    public Stance stance() {
        return new Stance(mark(), state(), clearances.highest().clearance().sequence());
    }

    private Mark mark() {
        Course course = reconciler.course();
        if (state() == State.ABORTED && stranded) {
            return Mark.STRANDED;
        } else if (course.head() != rank) {
            return readiness;
        } else if (failed || failure() != null) {
            return Mark.FAILED;
        } else if (course.setback() != null) {
            return Mark.RECALLED;
        } else if (course.good() == rank && !bidding && reconciler.standsByForAllChanges()) {
            return Mark.ASIDE;
        }
        return proven || (state().isDecided() && course.good() == rank) ? Mark.HEALTHY : Mark.WORKING;
    }
}
