package dev.tutti.tosca.model;

import java.util.List;

/** The part of an expression that comes from elsewhere. A path leads into the value, by key or index. */
public sealed interface Reference extends Expression {
    Position position();

    /** An input that has no value yet. */
    record Input(String name, List<Value> path, Position position) implements Reference {}

    /** A property or attribute. The topology has a parameter in its slot. */
    record Read(Slot slot, List<Value> path, Position position) implements Reference {}

    /**
     * Where a node's artifact lies when an operation runs.
     *
     * @param location the place in the work folder that is asked for, normalised; empty for any
     */
    record ArtifactFile(String node, String artifact, String location, Position position) implements Reference {
        public ArtifactFile(String node, String artifact, Position position) {
            this(node, artifact, "", position);
        }
    }
}
