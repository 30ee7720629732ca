package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Step;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a unit is doing, as its operators are told.
 *
 * @param state one of TOSCA's node states
 * @param running the operation under way, or nothing
 * @param waitingFor in the user's words, or nothing; if it is settled, why it stands by
 * @param settled whether it is up as wanted or stands by, with nothing left to do
 */
public record Status(
        String name,
        String node,
        boolean link,
        String state,
        String running,
        String waitingFor,
        @Nullable Failure failure,
        boolean settled) {

    /** What a node waits for that has been stopped on request. */
    public static final String RESTART = "a call of Standard.start, since it was stopped on request";

    public Status {
        Stream.of(name, node, state, running, waitingFor).forEach(Objects::requireNonNull);
    }

    /** That of a node which is up as wanted, under its first name. Most are, so a report says it with no text. */
    public static Status usual(String id) {
        String name = id.substring(0, Math.max(0, id.lastIndexOf('#')));
        return new Status(name, name, false, "started", "", "", null, true);
    }

    /** Whether this instance does not take part in it. */
    public boolean standsBy() {
        return settled && !waitingFor.isEmpty();
    }

    static Status standingBy(Installed now, String reason) {
        return new Status(
                now.unit().name(),
                now.unit().node(),
                now.unit().isLink(),
                toscaState(now, null),
                "",
                reason,
                null,
                true);
    }

    /** Whether it waits for a node, a value or the dependants of this agent. */
    public boolean waitsFor(String peer) {
        String words = waitingFor + " ";
        return !settled && (words.contains(" on " + peer + " ") || words.contains(" from " + peer + " "));
    }

    /** Unlike other waits, which one instance of the peer can end, this one needs them all. */
    public boolean waitsForDependantsOn(String peer) {
        return waitingFor.equals(Departures.forDependants("on " + peer));
    }

    public boolean waitsForSuccessor() {
        return waitingFor.endsWith(Departures.FOR_SUCCESSOR);
    }

    static String stateOf(Installed now) {
        return now.state().failure() != null ? "error" : toscaState(now, null);
    }

    /** {@code spared} is for a unit that stays as it is, though the revision that was gone back to lacks it. */
    static Status of(Installed now, Course course, @Nullable Job job, String waitingFor, boolean spared) {
        UnitState state = now.state();
        Failure failure = state.failure();
        if (failure != null && failure.attempt() != 0 && failure.attempt() != course.attempt()) {
            failure = null;
        }
        Step step = job == null || job.routine() || job.isCall() ? null : job.step();
        return new Status(
                now.unit().name(),
                now.unit().node(),
                now.unit().isLink(),
                failure != null && step == null ? "error" : toscaState(now, step),
                step == null ? "" : step.title(),
                waitingFor,
                failure,
                (spared ? failure == null : now.isUp() && state.revision() == course.target())
                        && step == null
                        && waitingFor.isEmpty());
    }

    private static String toscaState(Installed now, @Nullable Step step) {
        int done = now.state().done().size();
        return switch (now.state().stage()) {
            case INITIAL -> "initial";
            case DOWN, ASIDE -> {
                if (step != null) {
                    yield step.phase() == Phase.CREATE ? "creating" : "configuring";
                } else if (done < now.unit().stepsBefore(Phase.CONFIGURE)) {
                    yield "initial";
                }
                yield done < now.unit().stepsBefore(Phase.START) ? "created" : "configured";
            }
            case PAUSED -> "configured";
            case STARTING -> "starting";
            case UP -> "started";
            case STOPPING, CLEARING -> "stopping";
            case DELETING -> "deleting";
        };
    }
}
