package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Phase;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The jobs that run, one at most for each unit, and those that are to be started or cancelled with this turn. */
final class Operations {
    private final Installation installation;
    private final Executors executors;
    private final Alarms alarms;
    private final Turns turns = new Turns();
    private final Map<String, Job> running = new LinkedHashMap<>();
    private List<Job> started = new ArrayList<>();
    private List<Job> cancelled = new ArrayList<>();

    Operations(Installation installation, Executors executors, Alarms alarms) {
        this.installation = installation;
        this.executors = executors;
        this.alarms = alarms;
    }

    Feeds newFeeds(Board board) {
        return new Feeds(board, job -> started.add(job), job -> cancelled.add(job));
    }

    /** Their jobs run beside the units' own, and take no turn. */
    Listeners newListeners() {
        return new Listeners(job -> started.add(job), job -> cancelled.add(job));
    }

    @Nullable
    Job of(String unit) {
        return running.get(unit);
    }

    /** Starts a job, or returns what it waits for. */
    String begin(Installed now, Job job, Stock stock) {
        String id = job.unit().id();
        String lacking = stock.lackedBy(job);
        String missing = executors.missingFor(job.step());
        if (missing != null) {
            return Rules.executorFor(missing);
        } else if (lacking != null) {
            return lacking;
        } else if (!turns.take(job.unit().host(), id)) {
            return job.routine() ? "" : "its turn";
        }
        running.put(id, job);
        started.add(job);
        Batch batch = job.batch();
        if (batch != null) {
            installation.rolls().of(id).begin(batch);
        }
        if (job.step().phase() != Phase.CHECK && !job.isCall()) {
            alarms.endGrace(id);
        }
        if (!job.routine()) {
            UnitState state = now.state().running(job.step().title());
            installation.put(
                    switch (job.step().phase()) {
                        case CREATE, CONFIGURE -> state.at(Stage.DOWN);
                        case START, CONNECT ->
                            batch != null && state.stage() == Stage.UP ? state : state.at(Stage.STARTING);
                        case CHECK -> state.at(Stage.STARTING).running("");
                        case CHANGE, STOP, DELETE -> state;
                        case CALL, LISTEN -> Pause.before(job, now);
                    });
        }
        return "";
    }

    void finished(Job job) {
        if (!job.listens()) {
            running.remove(job.unit().id());
            turns.release(job.unit().host());
        }
    }

    /** A unit that has waited for its turn, and could have it now. */
    @Nullable
    String nextInTurn() {
        return turns.next();
    }

    void cancelAll() {
        cancelled.addAll(running.values());
    }

    void cancelOvertakenBy(Blueprint target) {
        cancelled.addAll(new Overtaking(installation, target).among(running.values()));
    }

    List<Job> drainStarted() {
        List<Job> drained = started;
        started = new ArrayList<>();
        return drained;
    }

    List<Job> drainCancelled() {
        List<Job> drained = cancelled;
        cancelled = new ArrayList<>();
        return drained;
    }
}
