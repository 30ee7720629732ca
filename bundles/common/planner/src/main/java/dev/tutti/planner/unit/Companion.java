package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Type;

/**
 * A dependency that the model does not name, such as a playbook's role. It travels, and a change to it runs the
 * operation again, but it is used where it lies in the model and is not copied for each node.
 */
public final class Companion {
    private static final Type TYPE = Type.of("tutti.artifacts.Companion");

    private Companion() {}

    public static Artifact of(String file, Position position) {
        return new Artifact(TYPE, file, position);
    }

    public static boolean is(Artifact artifact) {
        return artifact.type() != null && artifact.type().isA(TYPE.name());
    }
}
