package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the definitions of one of a {@link Mirror}'s values say, as plain data: type, unit, bounds and valid values. */
final class Facets {
    /** For each comparison, the bound that it sets with the value first, and with the value second. */
    private static final Map<String, List<String>> BOUNDS = Map.of(
            "greater_or_equal", List.of("min", "max"),
            "less_or_equal", List.of("max", "min"),
            "greater_than", List.of("above", "below"),
            "less_than", List.of("below", "above"));

    private final Map<String, Value> facets = new TreeMap<>();
    private final Reference subject;

    private Facets(Reference subject) {
        this.subject = subject;
    }

    static Value of(Entity node, String name) {
        Slot slot = node.slot(true, name);
        var found = new Facets(new Reference.Read(slot, List.of(), node.at().position()));
        found.facets.put(
                "type", new Value.Text(node.schemaOf(slot).kind().name().toLowerCase(Locale.ROOT)));
        found.facets.put("writable", new Value.Bool(node.has(false, name)));
        for (Property definition : definitions(node.type, name).toList()) {
            checkAccess(definition.definition().get("metadata").get("access"), name, node.has(false, name));
            for (Expression test :
                    node.scope.blueprint.clauses().conditionsOn(found.subject, definition.schema(), Resolver.UNBOUND)) {
                if (!found.take(test)) {
                    definition
                            .definition()
                            .key()
                            .cannotRun(
                                    "a gateway can hold " + name
                                            + " to a range of numbers or to valid values, and to nothing else; remove the other constraints");
                }
            }
        }
        lineage(node.type)
                .flatMap(type -> definitions(type, name))
                .flatMap(each -> Stream.concat(
                        Stream.of(each.definition()),
                        lineage(each.schema().type()).map(TypeDefinition::body)))
                .map(each -> each.get("metadata").get("unit"))
                .filter(Element::exists)
                .findFirst()
                .ifPresent(unit -> found.facets.put("unit", new Value.Text(unit.text())));
        return (Value) Expression.map(found.facets);
    }

    /** Access goes by where a value is declared, so a remark that says otherwise must not pass for the truth. */
    private static void checkAccess(Element remark, String name, boolean writable) {
        if (remark.exists() && !remark.text().matches(writable ? "(?i)read.?write|rw" : "(?i)read.?only|ro?")) {
            remark.cannotRun(
                    writable
                            ? name + " is a property, and so is read-write; declare a read-only value under attributes"
                            : name
                                    + " is an attribute, and so is read-only; declare a read-write value under properties");
        }
    }

    private static Stream<TypeDefinition> lineage(@Nullable TypeDefinition type) {
        return Stream.iterate(type, Objects::nonNull, TypeDefinition::parent);
    }

    private static Stream<Property> definitions(TypeDefinition type, String name) {
        return Stream.of(type.features().properties(), type.features().attributes())
                .flatMap(each -> Stream.ofNullable(each.get(name)));
    }

    /** Returns whether the test could be put as facets. */
    private boolean take(Expression test) {
        if (!(test instanceof Expression.Call call)) {
            return test.equals(new Value.Bool(true));
        } else if (call.function().equals("and")) {
            return call.arguments().stream().allMatch(this::take);
        }
        int place = call.arguments().indexOf(subject);
        if (place < 0 || call.arguments().size() != 2 || !(call.arguments().get(1 - place) instanceof Value operand)) {
            return false;
        } else if (call.function().equals("equal")) {
            allowOnly(List.of(operand));
        } else if (call.function().equals("valid_values") && operand instanceof Value.Items valid) {
            allowOnly(valid.items());
        } else if (BOUNDS.containsKey(call.function()) && operand.plain() instanceof Number) {
            narrow(BOUNDS.get(call.function()).get(place), operand);
        } else {
            return false;
        }
        return true;
    }

    private void allowOnly(List<Value> valid) {
        List<Value> before = facets.get("valid") instanceof Value.Items earlier ? earlier.items() : valid;
        facets.put(
                "valid", new Value.Items(valid.stream().filter(before::contains).toList()));
    }

    private void narrow(String bound, Value limit) {
        String tighter = bound.equals("min") || bound.equals("above") ? "greater_than" : "less_than";
        facets.merge(
                bound,
                limit,
                (old, next) -> Expression.call(tighter, List.of(next, old)).equals(new Value.Bool(true)) ? next : old);
    }
}
