package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Phase;
import dev.tutti.tosca.model.EvaluationException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the end of a job does to its unit. Null stands for a unit that is gone. */
record Aftermath(Installed now, Job job, Course course, Alarms alarms, Rolls rolls, long time) {

    private static final Outcome.Failed CANCELLED = new Outcome.Failed("it was cancelled", null, "");

    @Nullable
    UnitState of(Outcome outcome) {
        if (outcome instanceof Outcome.Failed failed) {
            return failed(failed);
        } else if (outcome instanceof Outcome.Succeeded succeeded) {
            try {
                return succeeded(now.attributesFrom(job.step(), succeeded.outputs()));
            } catch (EvaluationException e) {
                return failed(new Outcome.Failed(String.valueOf(e.getMessage()), null, ""));
            }
        }
        if (job.batch() != null && now.state().stage().mayBeRunning()) {
            return idle();
        }
        boolean ending = job.step().phase().compareTo(Phase.STOP) >= 0;
        if (ending && course.force()) {
            return failed(CANCELLED);
        }
        return job.step().phase() == Phase.STOP
                ? idle().failing(failure(CANCELLED, course.attempt()).overtaken())
                : idle();
    }

    private UnitState idle() {
        return now.state().running("");
    }

    private @Nullable UnitState succeeded(Map<String, String> values) {
        UnitState state = idle().knowing(values, job.readings());
        Batch batch = job.batch();
        if (batch != null) {
            rolls.of(state.id()).settle(batch);
            // Only the first batch is a step on the link's way up, and it is down when the rules find no more to
            // remove.
            return state.stage() == Stage.STARTING && batch.phase() == Phase.CONNECT ? state.after(job.step()) : state;
        }
        return switch (job.step().phase()) {
            case CREATE, CONFIGURE, START, CONNECT -> state.after(job.step());
            case CHECK -> {
                if (job.routine()) {
                    alarms.resetBackOff(state.id());
                }
                checkLater();
                yield state.risen();
            }
            case CHANGE, CALL, LISTEN -> state;
            case STOP -> state.at(Stage.DOWN);
            case DELETE -> null;
        };
    }

    private @Nullable UnitState failed(Outcome.Failed how) {
        UnitState state = idle();
        Phase phase = job.step().phase();
        Batch batch = job.batch();
        if (batch != null && state.stage() == Stage.UP) {
            // The other instances stay as they are.
            rolls.of(state.id()).doubt(batch);
            alarms.backOff(state.id(), time);
            return state.failing(failure(how, 0));
        } else if (phase == Phase.STOP) {
            boolean passOver = state.stage() != Stage.STOPPING || course.force() || course.turnedBack();
            if (passOver && batch != null) {
                rolls.of(state.id()).settle(batch);
                return state;
            }
            return passOver ? state.at(Stage.DOWN) : state.failing(failure(how, course.attempt()));
        } else if (phase == Phase.DELETE) {
            boolean neverCreated = state.done().size() < now.unit().stepsBefore(Phase.CONFIGURE);
            return neverCreated || course.force() ? null : state.failing(failure(how, course.attempt()));
        } else if (phase == Phase.CHECK
                && !job.routine()
                && alarms.checkAgain(state.id(), time, now.unit().care().grace())) {
            return state;
        } else if (!state.proven()) {
            return state.failing(failure(how, course.attempt()));
        } else if (job.routine() && !now.unit().care().heals()) {
            checkLater();
            return state.failure() != null ? state : state.failing(failure(how, 0));
        }
        alarms.backOff(state.id(), time);
        return state.failing(failure(how, 0))
                .rewoundTo(now.reconfigureFrom(List.of()))
                .at(state.stage().mayBeRunning() ? Stage.CLEARING : Stage.DOWN);
    }

    private void checkLater() {
        alarms.set(now.state().id(), time + now.unit().care().interval().toMillis());
    }

    private Failure failure(Outcome.Failed how, long attempt) {
        return new Failure(now.unit().node(), job.step().title(), how.exitCode(), how.message(), how.output(), attempt);
    }
}
