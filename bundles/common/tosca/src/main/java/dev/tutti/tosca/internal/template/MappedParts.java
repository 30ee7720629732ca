package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.EvaluationException;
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
import java.util.Objects;

/**
 * Outputs that are mapped into a part of an attribute (TOSCA 2.0 section 9.9). Each gets an attribute of its own, and
 * the whole is made of those. So an agent only ever sets whole attributes, and a reader waits for just its part.
 */
final class MappedParts {
    private MappedParts() {}

    /** The attribute that the output sets. */
    static Slot add(Entity owner, Reference.Read part) {
        owner.mappedParts.add(part);
        Slot slot = slotOf(owner, part);
        Kind kind = owner.schemaOf(part.slot()).at(part.path()).kind();
        owner.attributes.put(slot.name(), new Parameter(kind, Value.NULL, part.position()));
        return slot;
    }

    /** Comes once the attributes have their assigned values, which the parts start from. */
    static void apply(Entity owner, Problems problems) {
        for (Reference.Read part : owner.mappedParts) {
            Parameter whole = requireNonNull(owner.attributes.get(part.slot().name()));
            try {
                owner.attributes.put(
                        part.slot().name(),
                        new Parameter(whole.kind(), with(whole.value(), 0, owner, part), whole.position()));
            } catch (EvaluationException e) {
                problems.addObstacle(part.position(), String.valueOf(e.getMessage()));
            }
        }
    }

    private static Expression with(Expression whole, int depth, Entity owner, Reference.Read part) {
        if (depth == part.path().size()) {
            Slot slot = slotOf(owner, part);
            if (!(whole instanceof Reference.Read read && read.slot().equals(slot))) {
                owner.attributes.computeIfPresent(
                        slot.name(), (name, own) -> new Parameter(own.kind(), whole, own.position()));
            }
            return new Reference.Read(slot, List.of(), part.position());
        }
        Value step = part.path().get(depth);
        Expression changed = with(Objects.requireNonNullElse(whole.child(step), Value.NULL), depth + 1, owner, part);
        boolean unset = whole instanceof Value.Null;
        if (whole instanceof Value.Entries
                || whole instanceof Expression.MapOf
                || (unset && step instanceof Value.Text)) {
            Map<String, Expression> entries = new LinkedHashMap<>(
                    whole instanceof Value.Entries map
                            ? map.entries()
                            : whole instanceof Expression.MapOf map ? map.entries() : Map.of());
            entries.put(step.text(), changed);
            return Expression.map(entries);
        }
        List<Expression> items = new ArrayList<>(
                whole instanceof Value.Items list
                        ? list.items()
                        : whole instanceof Expression.ListOf list ? list.items() : List.of());
        boolean isList = unset || whole instanceof Value.Items || whole instanceof Expression.ListOf;
        if (!isList
                || !(step instanceof Value.Whole index)
                || index.value() < 0
                || index.value() > items.size() + 1000) {
            throw new EvaluationException("an output cannot be put at " + step.text() + " in the value that "
                    + part.slot() + " starts with; let it start as a map or list that is written out, or with nothing");
        }
        while (items.size() <= index.value()) {
            items.add(Value.NULL);
        }
        items.set((int) index.value(), changed);
        return Expression.list(items);
    }

    private static Slot slotOf(Entity owner, Reference.Read part) {
        return owner.slot(
                true,
                part.slot().name()
                        + part.path().stream()
                                .map(step -> "[" + step.text() + "]")
                                .collect(joining()));
    }
}
