package dev.tutti.agent.deployment;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.rollout.Participation;
import dev.tutti.agent.rollout.WindowKeeper;
import dev.tutti.agent.selection.Selection;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.reconcile.Course;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.document.Clearance;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Which revision is taken up, and when. It brings in rollouts and windows only for a deployment that has them. */
final class Timing implements Gate {
    /** A secret that is set on the gateway wakes nobody. */
    private static final long LOOK_AGAIN_AFTER = 1_000;

    private final Platform platform;
    private final Uplink uplink;
    private final DeploymentId id;
    private final Path folder;
    private final Revisions revisions;
    private final Reconciler reconciler;
    private final Selection selection;
    private final Placing room;
    private @Nullable Participation participation;
    private @Nullable WindowKeeper windowKeeper;
    private long due = Platform.NEVER;

    /** {@code room} reserves what a revision needs, which comes before any wait for a wave, a commit or a window. */
    Timing(
            Platform platform,
            Uplink uplink,
            DeploymentId id,
            Path folder,
            Memory memory,
            Selection selection,
            Placing room) {
        this.room = room;
        this.selection = selection;
        this.platform = platform;
        this.uplink = uplink;
        this.id = id;
        this.folder = folder;
        revisions = memory.revisions();
        reconciler = memory.reconciler();
    }

    void connected() {
        if (participation != null) {
            participation.connected();
        }
    }

    /** One that comes before its head has had a turn is dropped, and fetched again then. */
    void hear(Letter letter, Message message) throws IOException {
        if (participation != null) {
            participation.hear(letter, message);
        }
    }

    /** Says which head the uptake is to work on. Where nothing is {@code vouchedFor}, there is nothing to stage. */
    void choose(Head newest, BooleanSupplier vouchedFor, Uptake uptake, long now) {
        long rank = newest.revision().rank();
        if (newest.staging() == null || (newest.subgraph() == null && !vouchedFor.getAsBoolean())) {
            participation = null;
            reconciler.dropRetreat();
            uptake.want(newest);
            return;
        }
        Participation part = participation != null && participation.rank() == rank
                ? participation
                : new Participation(platform, uplink, id, folder, newest, reconciler);
        participation = part;
        part.steer(now);
        long running = reconciler.course().head();
        Head stable = part.goesWithoutStable(uptake.isStalled(), now) ? null : revisions.stable();
        if (stable != null
                && stable.revision().rank() > running
                && !part.state().clearsAll()
                && !selection.declines(stable, revisions.loaded(stable))) {
            uptake.want(stable);
        } else if (part.state() == Clearance.State.ABORTED && running < rank) {
            uptake.forgo("the next revision, since this one was aborted");
        } else {
            uptake.want(newest);
        }
    }

    @Override
    public @Nullable Hold hold(Head head, Blueprint blueprint, long now) {
        if (participation != null && participation.rank() == head.revision().rank()) {
            return participation.hold(head, blueprint, this::lack, room, this::closed, now);
        }
        Hold full = room.hold(head, blueprint, now);
        return full != null ? full : closed(head, blueprint, now);
    }

    private @Nullable Hold lack(Head head, Blueprint blueprint, long now) {
        String lacking = reconciler.lackedBy(blueprint, selection.takesPartIn(blueprint));
        return lacking == null ? null : new Hold(lacking, now + LOOK_AGAIN_AFTER);
    }

    /** The subgraph that runs already can be taken up at any time, as for a retry. What is sound is kept still anyway. */
    private @Nullable Hold closed(Head head, Blueprint blueprint, long now) {
        Head running = revisions.head(reconciler.course().target());
        return blueprint.window() == null
                        || (running != null && running.digest().equals(head.digest()))
                ? null
                : windowKeeper().hold(head, blueprint, now);
    }

    private WindowKeeper windowKeeper() {
        windowKeeper = windowKeeper != null ? windowKeeper : new WindowKeeper(platform, reconciler);
        return windowKeeper;
    }

    /** Call after the uptake has had its turn, and before the reconciler. */
    void prepare(long now) {
        Course course = reconciler.course();
        if (participation != null
                && course.head() == participation.rank()
                && course.good() != course.head()
                && course.setback() == null) {
            reconciler.keepRetreat();
        }
        Head running = revisions.head(course.target());
        if (running != null
                && (windowKeeper != null || revisions.blueprint(course.target()).window() != null)) {
            due = windowKeeper().keep(running, revisions.blueprint(course.target()), now);
        } else {
            due = Platform.NEVER;
        }
    }

    /** The rank of the revision that it goes by. After an abort, the stable one outranks the one that was aborted. */
    long standing() {
        long target = reconciler.target().revision();
        return participation != null && participation.reinstates(target) ? participation.rank() + 1 : target;
    }

    /** Call once all that the reconciler has done is in the journal. Returns when it next has something to do. */
    long tell(Reports reports, long now) {
        if (windowKeeper != null) {
            windowKeeper.advanced();
        }
        Participation part = participation;
        long next = part == null ? Platform.NEVER : part.observe(room.isBidding(), now);
        reports.note(Report.STANCE, part == null ? "" : part.stance().text(), part == null ? 0 : part.rank());
        return Math.min(due, next);
    }
}
