package dev.tutti.planner.reconcile;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where this instance is heading. Revisions are given by rank, and 0 is none.
 *
 * @param head the newest revision that it has taken up
 * @param good the last one that it ran in full
 * @param deleted whether a node of that one has been deleted since, which bars the way back
 * @param setback the failure for which it has turned back to the good revision
 * @param force whether a failed stop or delete is passed over
 * @param absent the peers and instances that no deletion waits for
 * @param established the units that had been up before the newest revision, and are not in the good one
 * @param retreat the way back that is kept though it has arrived, since the revision may yet be aborted
 */
public record Course(
        long head,
        long good,
        boolean deleted,
        @Nullable Failure setback,
        boolean force,
        List<String> absent,
        List<String> established,
        @Nullable Retreat retreat) {
    static final Course NONE = new Course(0, 0, false, null, false, List.of(), List.of(), null);

    /** Those parts of a course that arriving overwrites. */
    public record Retreat(long good, boolean deleted, List<String> established) {}

    public long target() {
        return turnedBack() ? good : head;
    }

    boolean turnedBack() {
        return setback != null;
    }

    /** Changes with each new revision, and on turning back. Either is a reason to run a failed operation again. */
    long attempt() {
        return turnedBack() ? -head : head;
    }

    Course towards(long revision, boolean forced, List<String> unwaited, List<String> upSinceGood) {
        return new Course(revision, good, deleted, null, forced, unwaited, upSinceGood, retreat);
    }

    Course arrived() {
        return new Course(head, head, false, null, force, absent, List.of(), retreat);
    }

    Course pastDeletion() {
        return new Course(head, good, true, setback, force, absent, established, retreat);
    }

    Course turningBack(Failure cause) {
        return new Course(head, good, deleted, cause, force, absent, established, retreat);
    }

    Course keeping(@Nullable Retreat way) {
        return new Course(head, good, deleted, setback, force, absent, established, way);
    }

    /** A failure of its own stays the cause. */
    Course retreating(Retreat way, Failure cause) {
        return new Course(
                head, way.good(), false, turnedBack() ? setback : cause, force, absent, way.established(), way);
    }
}
