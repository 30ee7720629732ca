package dev.tutti.tosca.model;

import java.util.List;

/**
 * A type's place in its hierarchy.
 *
 * @param lineage its full name, then its parent's, up to the root
 */
public record Type(List<String> lineage) {
    public static Type of(String... lineage) {
        return new Type(List.of(lineage));
    }

    public String name() {
        return lineage.get(0);
    }

    public boolean isA(String name) {
        return lineage.contains(name);
    }
}
