package dev.tutti.tosca.internal.types;

import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Kind;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a property, attribute or parameter (TOSCA 2.0 sections 9.3 to 9.7).
 *
 * @param value its default or fixed value, which need not exist
 */
public record Property(Element definition, Schema schema, boolean required, Element value, boolean fixed) {
    public String name() {
        return definition.name();
    }

    /** Reads a definition, a refinement, or the bare value that is short for either. */
    public static Property define(@Nullable Property inherited, Element definition, Keynames keynames, Types types) {
        boolean parameter = keynames == Keynames.PARAMETER;
        boolean bare =
                !definition.isEmpty() && !keynames.fits(definition) && !isMisspelt(definition, inherited, keynames);
        // The Simple Profile's examples define an attribute by just the function that gives it.
        boolean derived = keynames == Keynames.ATTRIBUTE
                && !definition.isTosca2()
                && Stream.of("get_operation_output", "get_attribute", "get_property", "concat")
                        .anyMatch(definition::has);
        if (bare && (parameter || derived || inherited != null)) {
            return assign(inherited, definition, definition.isTosca2() && keynames == Keynames.PROPERTY);
        }
        keynames.check(definition);
        if (definition.has("mapping") && definition.has("value")) {
            definition.get("mapping").key().problem("a parameter has a value or a mapping, not both; remove one");
        }
        Schema schema = inherited == null ? Schema.ANY : inherited.schema;
        if (definition.isMap() || (inherited == null && !parameter)) {
            schema = schema.refine(definition, inherited == null && !parameter, types);
        }
        boolean required = keynames != Keynames.ATTRIBUTE
                && definition.get("required").flag(inherited == null || inherited.required);
        if (definition.isTosca2() && inherited != null && inherited.required && !required && !parameter) {
            definition
                    .get("required")
                    .problem("a required property cannot be made optional; give it a default instead");
        }
        boolean fixed = definition.has("value");
        Element value = definition.get(fixed ? "value" : "default");
        if (inherited == null) {
            return new Property(definition, schema, required, value, fixed && definition.isTosca2());
        }
        Property valued = value.exists() ? assign(inherited, value, fixed && definition.isTosca2()) : inherited;
        return new Property(definition, schema, required, valued.value, valued.fixed);
    }

    /** Gives a value to a definition, or to a parameter that has none. */
    static Property assign(@Nullable Property defined, Element value, boolean fixed) {
        if (defined == null) {
            return new Property(value, Schema.ANY, false, value, fixed);
        }
        defined.checkAssignable(value);
        return new Property(defined.definition, defined.schema, defined.required, value, fixed);
    }

    public void checkAssignable(Element assignment) {
        if (fixed) {
            assignment.problem(name() + " has a fixed value, set at " + value.position() + "; remove this one");
        }
    }

    /** A map with a keyname and a stray key is a definition with a mistake in it, unless a map is wanted. */
    private static boolean isMisspelt(Element definition, @Nullable Property inherited, Keynames keynames) {
        Kind wanted = inherited == null ? Kind.ANY : inherited.schema.kind();
        if (wanted != Kind.ANY && wanted != Kind.MAP) {
            return definition.isMap() && definition.entries().stream().anyMatch(keynames::knows);
        }
        return definition.has("type") && (inherited == null || inherited.schema.primitive() != Primitive.MAP);
    }
}
