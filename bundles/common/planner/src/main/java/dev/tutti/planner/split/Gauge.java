package dev.tutti.planner.split;

import dev.tutti.tosca.model.Value;

/**
 * A property whose attribute of the same name an operation sets: the one is what is wanted, the other what is so.
 *
 * @param wanted JSON, {@link #masked}
 * @param signal carries the attribute to the operators; nothing if they may not see it
 */
public record Gauge(String node, String name, String wanted, String signal) {
    /** Without the tokens of credentials. */
    public static Value masked(Value value) {
        return (Value) Summary.withoutTokens(value);
    }
}
