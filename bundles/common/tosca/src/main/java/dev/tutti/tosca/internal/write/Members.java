package dev.tutti.tosca.internal.write;

import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * What a type has to declare for one template.
 *
 * @param capabilities the names of their types
 * @param interfaces the names of their types
 */
record Members(
        Map<String, Kind> properties,
        Map<String, Kind> attributes,
        Map<String, String> capabilities,
        Map<String, String> interfaces) {
    static final Members NONE = new Members(Map.of(), Map.of(), Map.of(), Map.of());

    /** A data type with nothing in it, for the values that have no kind. */
    static final Type ANY = Type.of("any");

    static Members of(Map<String, Parameter> properties) {
        return new Members(each(properties, Parameter::kind), Map.of(), Map.of(), Map.of());
    }

    static Members of(Values values, Map<String, String> capabilities, Map<String, Interface> interfaces) {
        return new Members(
                each(values.properties(), Parameter::kind),
                each(values.attributes(), Parameter::kind),
                capabilities,
                each(interfaces, used -> used.type().name()));
    }

    private static <T, R> Map<String, R> each(Map<String, T> members, Function<T, R> part) {
        if (members.isEmpty()) {
            return Map.of();
        }
        Map<String, R> parts = new HashMap<>();
        members.forEach((name, member) -> parts.put(name, part.apply(member)));
        return parts;
    }

    boolean usesAny() {
        return properties.containsValue(Kind.ANY) || attributes.containsValue(Kind.ANY);
    }

    Block declaration() {
        Expression no = new Value.Bool(false);
        return new Block()
                .section(
                        "properties",
                        Block.sorted(
                                properties,
                                kind -> definition(kind).put("required", no).map()))
                .section(
                        "attributes",
                        Block.sorted(attributes, kind -> definition(kind).map()))
                .section("capabilities", Block.sorted(capabilities, Value.Text::new))
                .section(
                        "interfaces",
                        Block.sorted(
                                interfaces,
                                type -> new Block().put("type", type).map()));
    }

    private static Block definition(Kind kind) {
        return new Block().put("type", Objects.requireNonNullElse(Declarations.typeOf(kind), ANY.name()));
    }
}
