package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.types.Primitive;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.values.Expressions;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Units;
import dev.tutti.tosca.model.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What relationships have taken of one capability's properties (TOSCA 2.0 section 8.5.5). */
final class Allocations {
    private final Entity capability;
    private final Map<String, BigDecimal> totals = new HashMap<>();
    private final Map<String, List<Expression>> taken = new HashMap<>();

    Allocations(Entity capability) {
        this.capability = capability;
    }

    /** Whether the capability has such properties at all. */
    boolean check(Element allocation, Consumer<String> complain) {
        return allocation.entries().stream().allMatch(amount -> check(amount.name(), complain));
    }

    boolean check(String name, Consumer<String> complain) {
        Property property = capability.features.properties().get(name);
        Primitive primitive = property == null ? null : property.schema().primitive();
        boolean countable = primitive != null
                && (primitive == Primitive.INTEGER || primitive == Primitive.FLOAT || primitive.hasUnits());
        if (property == null) {
            complain.accept(capability + " has no property " + name + " to allocate; "
                    + Problems.choices(name, capability.features.properties().keySet()));
        } else if (!countable) {
            complain.accept(name + " of " + capability + " is no number or scalar; allocate a property that is");
        }
        return countable;
    }

    /** The amounts, each held to the type of its property. */
    Map<String, Expression> conform(Map<String, Expression> amounts, Element allocation) {
        Map<String, Expression> typed = new LinkedHashMap<>(amounts);
        typed.replaceAll((name, amount) -> capability
                .scope
                .typing(null)
                .conform(amount, schemaOf(name), allocation.get(name), "the allocation of " + name));
        typed.forEach((name, amount) -> {
            if (Objects.requireNonNullElse(size(amount, name), BigDecimal.ZERO).signum() < 0) {
                allocation.get(name).problem("an allocation cannot be negative; give 0 or more");
            }
        });
        return typed;
    }

    EarlyValues.Verdict haveRoomFor(Map<String, Expression> amounts) {
        EarlyValues.Verdict verdict = EarlyValues.Verdict.YES;
        for (var amount : amounts.entrySet()) {
            String name = amount.getKey();
            Expression capacity = capability.scope.registry.constants.reduce(capacity(name));
            BigDecimal most = size(capacity, name);
            BigDecimal wanted = size(amount.getValue(), name);
            if ((most != null && wanted != null)
                    ? totals.getOrDefault(name, BigDecimal.ZERO).add(wanted).compareTo(most) > 0
                    : capacity instanceof Value.Null) {
                return EarlyValues.Verdict.NO;
            } else if (most == null || wanted == null) {
                verdict = EarlyValues.Verdict.UNKNOWN;
            }
        }
        return verdict;
    }

    void take(Map<String, Expression> amounts) {
        amounts.forEach((name, amount) -> {
            totals.merge(name, Objects.requireNonNullElse(size(amount, name), BigDecimal.ZERO), BigDecimal::add);
            taken.computeIfAbsent(name, first -> new ArrayList<>()).add(amount);
        });
    }

    /** Section 10.2.1.8. */
    Expression available(String name) {
        return (taken.containsKey(name) && !capability.node().selected)
                ? apply("difference", List.of(capacity(name), total(name)), name)
                : capacity(name);
    }

    /** That the capability holds all that is taken of it, for a node whose values are not known here. */
    List<Expression> conditions() {
        return new TreeMap<>(taken)
                .keySet().stream()
                        .map(name -> apply("greater_or_equal", List.of(capacity(name), total(name)), name))
                        .toList();
    }

    private Expression total(String name) {
        List<Expression> amounts = requireNonNull(taken.get(name));
        return amounts.size() == 1 ? amounts.get(0) : apply("sum", amounts, name);
    }

    private Expression capacity(String name) {
        return new Reference.Read(
                capability.slot(false, name), List.of(), capability.at().position());
    }

    private Schema schemaOf(String name) {
        return requireNonNull(capability.features.properties().get(name)).schema();
    }

    private Expression apply(String function, List<Expression> arguments, String name) {
        return Expressions.apply(function, arguments, schemaOf(name));
    }

    /** Null if it is not known, or is not of the property's type. */
    private @Nullable BigDecimal size(Expression amount, String name) {
        Schema schema = schemaOf(name);
        if (amount instanceof Value.Text text && schema.kind() == Kind.STRING) {
            return capability
                    .scope
                    .blueprint
                    .clauses()
                    .units(requireNonNull(schema.type()))
                    .magnitude(text.value());
        }
        boolean finite = amount instanceof Value.Whole
                || (amount instanceof Value.Decimal number && Double.isFinite(number.value()));
        return finite ? Units.exact((Value) amount) : null;
    }
}
