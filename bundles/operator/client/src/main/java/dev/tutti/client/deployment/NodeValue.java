package dev.tutti.client.deployment;

import dev.tutti.planner.split.Gauge;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Value;
import org.jspecify.annotations.Nullable;

/**
 * What the model wants of one of a node's properties, beside what an instance has found.
 *
 * @param actual null until the instance has reported it, and if it is not {@code visible}
 * @param visible false for another organisation's value that no Visibility policy shows
 */
public record NodeValue(
        String node, String name, Value wanted, @Nullable Value actual, boolean visible) {
    static NodeValue of(Gauge gauge, Account account) {
        boolean visible = !gauge.signal().isEmpty();
        Value actual = visible ? read(account.note(gauge.signal())) : null;
        return new NodeValue(gauge.node(), gauge.name(), Value.fromJson(gauge.wanted()), actual, visible);
    }

    private static @Nullable Value read(String json) {
        try {
            return json.isEmpty() ? null : Gauge.masked(Value.fromJson(json));
        } catch (EvaluationException unreadable) {
            return null;
        }
    }

    /** A property that is unset wants nothing. */
    public boolean differs() {
        return actual != null && !wanted.equals(Value.NULL) && !actual.equals(wanted);
    }
}
