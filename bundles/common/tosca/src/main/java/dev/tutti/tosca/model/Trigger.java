package dev.tutti.tosca.model;

/**
 * A policy's answer to one node's notification.
 *
 * @param count an attribute of that node, which counts the events. So an event is state like any other, and reaches
 *     another agent in the same way.
 * @param workflow the action, which is among the topology's workflows
 */
public record Trigger(String name, Slot count, Expression condition, String workflow, Position position) {
    /** Begins the name of a notification's output that is no value, but adds one to its attribute. */
    public static final String COUNTER = "#";

    /** The interface that a node gets for the events which are none of its notifications, and come from outside. */
    public static final String OUTSIDE = "Events";

    /** The key in a written trigger's metadata that names the node whose attribute its event is. */
    public static final String COUNTED_AT = "counted_at";
}
