package dev.tutti.tosca.internal.grammar;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The eight kinds of type. Each has its own names (TOSCA 2.0 section 6.4.3). */
public enum Family {
    DATA(Keynames.DATA_TYPE, "tosca.datatypes.", "network."),
    ARTIFACT(Keynames.ARTIFACT_TYPE, "tosca.artifacts.", "Implementation."),
    CAPABILITY(Keynames.CAPABILITY_TYPE, "tosca.capabilities.", "network."),
    INTERFACE(Keynames.INTERFACE_TYPE, "tosca.interfaces.", "node.lifecycle. relationship."),
    RELATIONSHIP(Keynames.RELATIONSHIP_TYPE, "tosca.relationships.", "network."),
    NODE(Keynames.NODE_TYPE, "tosca.nodes.", "Storage. network."),
    GROUP(Keynames.GROUP_TYPE, "tosca.groups.", ""),
    POLICY(Keynames.POLICY_TYPE, "tosca.policies.", "");

    private final Keynames keynames;
    private final String prefix;
    private final String branches;

    Family(Keynames keynames, String prefix, String branches) {
        this.keynames = keynames;
        this.prefix = prefix;
        this.branches = branches;
    }

    public Keynames keynames() {
        return keynames;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT) + " type";
    }

    /** The key under which a file lists these types. */
    public String section() {
        return name().toLowerCase(Locale.ROOT) + "_types";
    }

    public String normativeRoot() {
        return prefix + "Root";
    }

    /** The normative names that a name may be short for (Simple Profile 1.3 section 5.2). */
    public List<String> fullNames(String name) {
        String start = name.startsWith("tosca:") ? "tosca:" : name.startsWith(prefix) ? prefix : "";
        String rest = name.substring(start.length()).replace("AbstractStorage", "Abstract.Storage");
        return Stream.of((" " + branches).split(" ", -1))
                .map(branch -> prefix + branch + rest)
                .toList();
    }
}
