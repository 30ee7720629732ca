package dev.tutti.planner.reconcile;

/** What to do next about one unit. */
sealed interface Move {
    Move REST = new Rest();

    record Rest() implements Move {}

    record Wait(String reason) implements Move {}

    record StandBy(String reason) implements Move {}

    record Become(UnitState state) implements Move {}

    record Forget() implements Move {}

    record Run(Job job) implements Move {}
}
