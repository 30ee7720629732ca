package dev.tutti.tosca.internal.values;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.types.Primitive;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Units;
import dev.tutti.tosca.model.Value;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a scalar type declares (TOSCA 2.0 section 9.1.2.2; Simple Profile 1.3 section 3.3.6). */
final class ScalarTypes {
    private ScalarTypes() {}

    /** Its units, in the form that {@link Units#of} reads. */
    static Value describe(TypeDefinition type) {
        Primitive primitive = requireNonNull(type.primitive());
        if (primitive != Primitive.SCALAR) {
            return new Value.Text(primitive.keyword());
        }
        Map<String, BigDecimal> prefixes = declared(type, "prefixes");
        if (prefixes.isEmpty()) {
            prefixes.put("", BigDecimal.ONE);
        }
        Map<String, Value> units = new LinkedHashMap<>();
        declared(type, "units")
                .forEach((unit, size) -> prefixes.forEach(
                        (prefix, factor) -> units.put(prefix + unit, Units.number(size.multiply(factor)))));
        return new Value.Entries(units);
    }

    /** What its numbers have to be. */
    static Schema numberOf(TypeDefinition scalar, Types types) {
        Element named = scalar.inherited("data_type");
        Schema number = Schema.of(named.exists() ? types.find(Family.DATA, named) : null);
        if (number.type() != null && number.kind() != Kind.INTEGER && number.kind() != Kind.FLOAT) {
            named.problem("data_type must be integer or float, or derive from one of them");
            return Schema.ANY;
        }
        return number;
    }

    static void check(TypeDefinition type, Typing typing) {
        Element body = type.body();
        TypeDefinition parent = requireNonNull(type.parent());
        for (String key : List.of("data_type", "canonical_unit")) {
            String inherited = parent.inherited(key).text();
            boolean same = body.get(key).text().equals(inherited.isEmpty() ? "float" : inherited);
            if (parent.parent() != null && body.has(key) && !same) {
                body.get(key).problem("a derived scalar type cannot change " + key + "; remove it");
            }
        }
        Schema number = numberOf(type, type.types());
        for (String key : List.of("units", "prefixes")) {
            for (Element each : body.get(key).entries()) {
                typing.conform(each.scalar(), number, each, "the multiplier of " + each.name());
                if (each.name().chars().anyMatch(Character::isWhitespace)) {
                    each.key().problem("a unit cannot have spaces in its name; remove them");
                }
            }
        }
        Set<String> units = declared(type, "units").keySet();
        // The standard breaks this rule itself, with the bit rate that section 9.1.2.2.2 offers for reuse.
        if (type.inherited("prefixes").exists() && units.size() > 1 && !units.equals(Set.of("bps", "Bps"))) {
            body.problem("a scalar type with prefixes has exactly one unit; remove the others, or the prefixes");
        }
        List<String> ones = Units.of(describe(type)).ones();
        Element canonical = type.inherited("canonical_unit");
        if (!type.inherited("units").exists()) {
            body.problem("a scalar type needs units; add them, each with its multiplier");
        } else if (ones.isEmpty()) {
            body.problem("a scalar type needs a unit whose multiplier is 1; add one under units or prefixes");
        } else if (canonical.exists() ? !ones.contains(canonical.text()) : ones.size() > 1) {
            canonical.problem("canonical_unit must name a unit whose multiplier is 1; " + Problems.choices(ones));
        }
    }

    /** The units or prefixes of a type and its parents. */
    private static Map<String, BigDecimal> declared(@Nullable TypeDefinition type, String key) {
        if (type == null) {
            return new LinkedHashMap<>();
        }
        Map<String, BigDecimal> all = declared(type.parent(), key);
        for (Element entry : type.body().get(key).entries()) {
            try {
                all.put(entry.name(), Units.exact(entry.scalar()));
            } catch (EvaluationException e) {
                entry.problem("the multiplier of " + entry.name() + " must be a number");
                all.put(entry.name(), BigDecimal.ONE);
            }
        }
        return all;
    }
}
