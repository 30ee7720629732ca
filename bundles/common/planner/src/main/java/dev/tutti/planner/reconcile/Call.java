package dev.tutti.planner.reconcile;

import java.util.Map;
import java.util.function.Consumer;

/**
 * An operator's wish that one operation of a node be run.
 *
 * @param operation as {@code Interface.operation}
 * @param inputs take the place of the model's
 */
public record Call(String node, String operation, Map<String, String> inputs, Consumer<Outcome> caller) {
    /** How a call has ended. */
    public record Answer(Call call, Outcome outcome) {
        public void deliver() {
            call.caller().accept(outcome);
        }
    }
}
