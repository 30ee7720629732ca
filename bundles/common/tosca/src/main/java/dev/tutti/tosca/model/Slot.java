package dev.tutti.tosca.model;

/**
 * Where a property or attribute lives, however the model spelled the way to it.
 *
 * @param entity the node, or the relationship
 * @param capability empty unless the owner is a capability
 */
public record Slot(Owner owner, String entity, String capability, boolean attribute, String name) {
    /** What holds the value. */
    public enum Owner {
        NODE,
        CAPABILITY,
        RELATIONSHIP
    }

    @Override
    public String toString() {
        return entity + (capability.isEmpty() ? "" : "." + capability) + "." + name;
    }
}
