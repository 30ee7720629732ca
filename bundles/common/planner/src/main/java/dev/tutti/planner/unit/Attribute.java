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
public record Attribute(Slot slot, String signal, String name, String owner, Kind kind, Value initial) {}
