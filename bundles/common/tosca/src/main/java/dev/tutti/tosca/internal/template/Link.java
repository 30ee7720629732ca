package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.model.Position;

/** A fulfilled requirement, as an edge of the graph. */
record Link(
        Entity relationship, Entity source, String requirement, Entity target, Entity capability, Position position) {}
