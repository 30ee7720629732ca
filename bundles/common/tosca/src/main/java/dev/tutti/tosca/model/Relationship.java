package dev.tutti.tosca.model;

import java.util.Map;

/**
 * One fulfilled requirement.
 *
 * @param name unique in the topology, and the same after writing and reading it, whichever others are written with it
 * @param capability the target's capability that fulfils the requirement
 */
public record Relationship(
        String name,
        Type type,
        String source,
        String requirement,
        String target,
        String capability,
        Values values,
        Map<String, Interface> interfaces,
        Position position) {
    /** The type of those that lead from a substituted node to each of the nodes that take its place. */
    public static final Type PART = Type.of("substitution.ConsistsOf");
}
