package dev.tutti.tosca.internal.types;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.load.Declaration;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type with its parents. What it holds is worked out on first use, which also lets types refer to each other. */
public final class TypeDefinition {
    private final Types types;
    private final Family family;
    private final Element body;
    private final @Nullable TypeDefinition parent;
    private final @Nullable Primitive primitive;
    private final Type type;
    private final boolean broken;
    private @Nullable Features features;
    private @Nullable Schema schema;
    private @Nullable InterfaceDefinition operations;

    TypeDefinition(Types types, Primitive primitive, Element nothing) {
        this.types = types;
        this.family = Family.DATA;
        this.body = nothing;
        this.parent = null;
        this.primitive = primitive;
        this.type = Type.of(primitive.keyword());
        this.broken = false;
    }

    TypeDefinition(Types types, Declaration declaration, @Nullable TypeDefinition parent, boolean broken) {
        this.types = types;
        this.family = declaration.family();
        this.body = declaration.body();
        this.parent = parent;
        this.primitive = parent == null ? null : parent.primitive;
        this.broken = broken;
        List<String> lineage = new ArrayList<>(parent == null ? List.of() : parent.type.lineage());
        if (parent == null || !body.get("metadata").has(Types.ANONYMOUS)) {
            lineage.add(0, declaration.name());
        }
        this.type = new Type(List.copyOf(lineage));
    }

    public Type type() {
        return type;
    }

    public Types types() {
        return types;
    }

    public Element body() {
        return body;
    }

    public @Nullable TypeDefinition parent() {
        return parent;
    }

    /** The primitive that a data type comes down to, if any. */
    public @Nullable Primitive primitive() {
        return primitive;
    }

    /** Whether a parent is missing. Anything said about its use would be a guess. */
    public boolean isBroken() {
        return broken;
    }

    public boolean isA(TypeDefinition other) {
        return equals(other) || (parent != null && parent.isA(other));
    }

    /** A key's value in this type, or in the nearest parent that has it. */
    public Element inherited(String key) {
        Element above = (parent == null || body.has(key)) ? null : parent.inherited(key);
        return (above != null && above.exists()) ? above : body.get(key);
    }

    /** Needs no {@link #features}, so a type can ask this of itself while they are being worked out. */
    boolean hasProperties() {
        return !body.get("properties").entries().isEmpty() || (parent != null && parent.hasProperties());
    }

    public Features features() {
        if (features == null) {
            features = (parent == null ? Features.NONE : parent.features()).refine(family, body, types);
        }
        return features;
    }

    /** What a data type itself demands of a value. */
    public Schema schema() {
        if (schema == null) {
            schema = (parent == null ? Schema.ANY : parent.schema()).constrain(null, body, types);
        }
        return schema;
    }

    /** What an interface type declares. */
    public InterfaceDefinition operations() {
        if (operations == null) {
            operations = InterfaceDefinition.declare(this, parent == null ? null : parent.operations(), types);
        }
        return operations;
    }

    @Override
    public String toString() {
        return type.name();
    }
}
