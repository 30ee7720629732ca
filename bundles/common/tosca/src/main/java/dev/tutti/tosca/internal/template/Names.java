package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;

/** The names that the reader supplies by itself, and that the writer therefore leaves out. */
public final class Names {
    private Names() {}

    /** Of a relationship with no template of its own. The index counts earlier assignments of the requirement. */
    public static String ofRelationship(String source, String requirement, int index) {
        return source + "." + requirement + (index == 0 ? "" : "." + (index + 1));
    }

    /** Of one of the nodes that a count makes. The first keeps the template's name, so no count ever renames one. */
    static String ofNode(String template, int index) {
        return index == 0 ? template : template + "." + index;
    }

    /** Of the node of another service that a requirement calls for. */
    static String ofSelected(String source, String requirement, long index) {
        return ofRelationship(source, requirement, (int) index) + ".target";
    }

    /** A type's name without the namespaces through which one file reaches it. */
    static String bare(String type) {
        return type.substring(type.lastIndexOf(':') + 1);
    }

    /** How far up a type's lineage a name is, whatever the namespaces; -1 if it is not in it. */
    static int distance(Type type, String name) {
        return type.lineage().stream().map(Names::bare).toList().indexOf(bare(name));
    }

    /** Whether a type, or one that it derives from, has a name that ends so. */
    static boolean isCalled(Type type, String name) {
        return type.lineage().stream().anyMatch(each -> bare(each).equals(name) || each.endsWith("." + name));
    }

    /** The value of an attribute that nothing assigns (Simple Profile 1.3 section 5.9.1). */
    public static Value initialValue(String entity, String attribute, Kind kind) {
        boolean naming = kind == Kind.STRING && (attribute.equals("tosca_name") || attribute.equals("tosca_id"));
        return naming ? new Value.Text(entity) : Value.NULL;
    }
}
