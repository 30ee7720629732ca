package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;

/**
 * An attribute that an operation sets.
 *
 * @param signal carries its value
 * @param name stays the same when its owner is renamed or replaced
 * @param owner the id of its node or relationship
 */
public record Attribute(Slot slot, String signal, String name, String owner, Kind kind, Value initial) {
    /** Begins the name of one that no operation sets, and that carries a property of a peer's node. */
    public static final String SENT = "sent ";

    /** Such a one is the same on every instance. */
    public static boolean carriesProperty(Slot slot) {
        return slot.name().startsWith(SENT);
    }
}
