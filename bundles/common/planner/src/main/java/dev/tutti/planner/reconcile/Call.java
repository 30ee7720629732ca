package dev.tutti.planner.reconcile;

import dev.tutti.tosca.model.Value;
import java.util.Map;
import java.util.function.Consumer;

/**
 * An operator's or a trigger's wish that one operation of a node be run.
 *
 * @param operation as {@code Interface.operation}
 * @param inputs take the place of the model's
 */
public record Call(String node, String operation, Map<String, Value> inputs, Consumer<Outcome> caller) {
    /** How a call has ended. */
    public record Answer(Call call, Outcome outcome) {
        public void deliver() {
            call.caller().accept(outcome);
        }
    }
}
