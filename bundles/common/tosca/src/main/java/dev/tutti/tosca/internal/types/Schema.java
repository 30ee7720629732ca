package dev.tutti.tosca.internal.types;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Value;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a value has to be (TOSCA 2.0 section 9.3).
 *
 * @param type null if anything will do
 * @param clauses constraints and validation clauses, beyond those of the type
 */
public record Schema(
        @Nullable TypeDefinition type,
        List<Element> clauses,
        @Nullable Schema key,
        @Nullable Schema entry) {
    public static final Schema ANY = new Schema(null, List.of(), null, null);

    public static Schema of(@Nullable TypeDefinition type) {
        return new Schema(type, List.of(), null, null);
    }

    public @Nullable Primitive primitive() {
        return type == null ? null : type.primitive();
    }

    /** The properties of a complex data type. */
    public Map<String, Property> properties() {
        return (type == null || type.primitive() != null)
                ? Map.of()
                : type.features().properties();
    }

    /** A data type with neither a primitive nor properties says nothing about its values. */
    public Kind kind() {
        Primitive primitive = primitive();
        return primitive != null ? primitive.kind() : type != null && type.hasProperties() ? Kind.MAP : Kind.ANY;
    }

    public Schema keys() {
        return key != null ? key : type != null ? type.schema().keys() : ANY;
    }

    public Schema entries() {
        return entry != null ? entry : type != null ? type.schema().entries() : ANY;
    }

    /** Of a property, entry or item of such a value. */
    public Schema at(String step) {
        Property property = properties().get(step);
        return property != null ? property.schema() : primitive() == Primitive.RANGE ? this : entries();
    }

    public Schema at(List<Value> path) {
        Schema part = this;
        for (Value step : path) {
            part = part.at(step.text());
        }
        return part;
    }

    /** Whether a value of another type can be one of this (section 9.1.1.3: an integer will do for a float). */
    public boolean admits(Schema other) {
        return kind() == Kind.ANY
                || other.kind() == Kind.ANY
                || other.primitive() == Primitive.RANGE
                || kind() == other.kind()
                || (kind() == Kind.FLOAT && other.kind() == Kind.INTEGER);
    }

    /** Reads a schema definition, in its short or long notation. */
    public static Schema read(Element definition, Types types) {
        return requireNonNull(nested(null, definition, types));
    }

    /** Sections 9.2 and 9.3: which types have keys and entries. The Simple Profile's tools do not hold models to it. */
    public void checkNesting(Element definition) {
        if (!definition.isTosca2() || type == null) {
            return;
        }
        if (definition.has("entry_schema") && primitive() != Primitive.LIST && primitive() != Primitive.MAP) {
            definition.get("entry_schema").key().problem("only a list or map has an entry_schema; remove it");
        }
        if (definition.has("key_schema") && primitive() != Primitive.MAP) {
            definition.get("key_schema").key().problem("only a map has a key_schema; remove it");
        } else if (definition.has("key_schema")
                && key != null
                && key.type != null
                && key.primitive() != Primitive.STRING) {
            definition
                    .get("key_schema")
                    .problem("the keys of a map are strings; use string, or a type that derives from it");
        }
    }

    public List<Element> allClauses() {
        return type == null ? clauses : Layers.plus(type.schema().clauses(), clauses);
    }

    /** Applies a definition, or a refinement of one. */
    Schema refine(Element definition, boolean needsType, Types types) {
        Element named = definition.getOrSelf("type");
        TypeDefinition refined = (named.exists() || needsType) ? types.narrow(Family.DATA, named, type) : type;
        if (refined != null && refined.primitive() == Primitive.SCALAR && refined.parent() == null) {
            named.problem("scalar is abstract; derive a data type with units from it, and use that");
            refined = null;
        }
        Schema schema = constrain(refined, definition, types);
        schema.checkNesting(definition);
        return schema;
    }

    /** Clauses add up along a lineage (section 9.10). */
    Schema constrain(@Nullable TypeDefinition refined, Element definition, Types types) {
        List<Element> added = definition.isTosca2()
                ? Stream.of(definition.get("validation"))
                        .filter(Element::exists)
                        .toList()
                : definition.get("constraints").namedItems();
        return new Schema(
                refined,
                Layers.plus(clauses, added),
                nested(key, definition.get("key_schema"), types),
                nested(entry, definition.get("entry_schema"), types));
    }

    private static @Nullable Schema nested(@Nullable Schema inherited, Element definition, Types types) {
        if (!definition.exists()) {
            return inherited;
        }
        Keynames.SCHEMA.checkIfLong(definition);
        return (inherited == null ? ANY : inherited).refine(definition, true, types);
    }
}
