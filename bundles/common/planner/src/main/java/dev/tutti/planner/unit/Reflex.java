package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Expression;

/**
 * A trigger, on the agent that acts on it.
 *
 * @param count of the events so far
 */
public record Reflex(String name, Attribute count, Expression condition, String workflow) {}
