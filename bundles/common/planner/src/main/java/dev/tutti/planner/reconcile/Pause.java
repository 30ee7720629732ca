package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Phase;

/** What calling a node's own stop or start does to its stage. Any other call leaves that alone. */
final class Pause {
    private Pause() {}

    /** On disk before the call runs. */
    static UnitState before(Job job, Installed now) {
        UnitState state = now.state();
        int start = now.unit().stepsBefore(Phase.START);
        if (job.callsOwn("stop")
                && state.stage() == Stage.UP
                && start < now.unit().lane().size()) {
            return state.rewoundTo(start).failing(null).at(Stage.PAUSED);
        }
        return job.callsOwn("start") && state.stage() == Stage.PAUSED ? state.at(Stage.STARTING) : state;
    }

    /** Where it is unknown what still runs, the node is cleared and started again, as after a failed check. */
    static UnitState after(Job job, Installed now, Outcome outcome) {
        UnitState state = now.state();
        boolean succeeded = outcome instanceof Outcome.Succeeded;
        int start = now.unit().stepsBefore(Phase.START);
        if (job.callsOwn("start")
                && state.stage() == Stage.STARTING
                && state.done().size() <= start) {
            return succeeded && state.done().size() == start ? state.after(job.step()) : state.at(Stage.CLEARING);
        }
        return job.callsOwn("stop") && state.stage() == Stage.PAUSED && !succeeded ? state.at(Stage.CLEARING) : state;
    }
}
