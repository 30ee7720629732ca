package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Expression;

/**
 * A trigger, on the agent that acts on it.
 *
 * @param count of the events so far
 * @param passesOn whether each event matters to it: it has no condition, or its action reads the event's node
 */
public record Reflex(String name, Attribute count, Expression condition, String workflow, boolean passesOn) {}
