package dev.tutti.planner.split;

import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Fingerprint;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Takes the fixed values off an agent's proxies, for their owners to send. Each then reads an attribute, which is named
 * after what it holds: so a revision never gets the value of another, and one that is rolled back finds its own.
 *
 * @param copies what is left on the proxies
 * @param sent the attributes that carry the values
 */
record Messages(Map<Slot, Parameter> copies, Map<Slot, Value> sent) {
    /** An outside service has nobody to send its values, so they stay. */
    static Messages of(Map<Slot, Parameter> copies, ModelIndex index, Placement placement) {
        var messages = new Messages(new LinkedHashMap<>(copies), new LinkedHashMap<>());
        copies.forEach((slot, copy) -> {
            if (placement.agents().containsKey(index.holderOf(slot))) {
                messages.take(slot, copy, index.holderOf(slot));
            }
        });
        return messages;
    }

    private void take(Slot slot, Parameter copy, String holder) {
        List<Value> fixed = new ArrayList<>();
        replaced(copy.value(), value -> {
            fixed.add(value);
            return value;
        });
        if (fixed.isEmpty()) {
            return;
        }
        var message = new Value.Items(fixed);
        String version = new Fingerprint().add(message.json()).finish().substring(0, 12);
        var carrier = new Slot(Slot.Owner.NODE, holder, "", true, Attribute.SENT + slot.name() + " " + version);
        Expression left = replaced(
                copy.value(),
                value -> new Reference.Read(carrier, List.of(new Value.Whole(fixed.indexOf(value))), copy.position()));
        copies.put(slot, new Parameter(copy.kind(), left, copy.position()));
        copies.put(carrier, new Parameter(Kind.LIST, Value.NULL, copy.position()));
        sent.put(carrier, message);
    }

    private static Expression replaced(Expression expression, Function<Value, Expression> change) {
        if (expression instanceof Value value) {
            return value.equals(Value.NULL) ? value : change.apply(value);
        } else if (expression instanceof Expression.ListOf list) {
            return Expression.list(replaced(list.items(), change));
        } else if (expression instanceof Expression.Call call) {
            return new Expression.Call(call.function(), replaced(call.arguments(), change));
        } else if (expression instanceof Expression.MapOf map) {
            Map<String, Expression> entries = new LinkedHashMap<>(map.entries());
            entries.replaceAll((key, entry) -> replaced(entry, change));
            return Expression.map(entries);
        }
        return expression;
    }

    private static List<Expression> replaced(List<Expression> all, Function<Value, Expression> change) {
        return all.stream().map(each -> replaced(each, change)).toList();
    }
}
