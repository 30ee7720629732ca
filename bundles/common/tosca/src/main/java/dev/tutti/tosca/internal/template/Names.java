package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Value;

/** The names that the reader supplies by itself, and that the writer therefore leaves out. */
public final class Names {
    private Names() {}

    /** Of a relationship with no template of its own. The index counts earlier assignments of the requirement. */
    public static String ofRelationship(String source, String requirement, int index) {
        return source + "." + requirement + (index == 0 ? "" : "." + (index + 1));
    }

    /** The value of an attribute that nothing assigns (Simple Profile 1.3 section 5.9.1). */
    public static Value initialValue(String entity, String attribute, Kind kind) {
        boolean naming = kind == Kind.STRING && (attribute.equals("tosca_name") || attribute.equals("tosca_id"));
        return naming ? new Value.Text(entity) : Value.NULL;
    }
}
