package dev.tutti.tosca.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.values.Clauses;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells references as TOSCA 2.0 functions and paths (sections 10.2.1 and 10.3). */
final class Spelling {
    private final Topology topology;
    private final Map<String, Integer> indexes = new HashMap<>();

    Spelling(Topology topology) {
        this.topology = topology;
        Map<List<String>, Integer> counts = new HashMap<>();
        topology.relationships()
                .values()
                .forEach(each -> indexes.put(
                        each.name(), counts.merge(List.of(each.source(), each.requirement()), 1, Integer::sum) - 1));
    }

    /** A relationship's place among those of the same source and requirement. */
    int index(Relationship relationship) {
        return requireNonNull(indexes.get(relationship.name()));
    }

    Expression.Call call(Reference reference) {
        if (reference instanceof Reference.Read read) {
            return call(read.slot().attribute() ? "get_attribute" : "get_property", path(read.slot()), read.path());
        } else if (reference instanceof Reference.Input input) {
            return input.name().equals(Clauses.SUBJECT)
                    ? call("value", List.of(), input.path())
                    : call("get_input", texts(input.name()), input.path());
        }
        Reference.ArtifactFile file = (Reference.ArtifactFile) reference;
        return call(
                "get_artifact",
                texts(file.node(), file.artifact()),
                file.location().isEmpty() ? List.of() : texts("/" + file.location()));
    }

    List<Value> path(Slot slot) {
        return switch (slot.owner()) {
            case NODE -> texts(slot.entity(), slot.name());
            case CAPABILITY -> texts(slot.entity(), "CAPABILITY", slot.capability(), slot.name());
            case RELATIONSHIP -> {
                Relationship relationship = topology.relationship(slot.entity());
                List<Value> path = new ArrayList<>(
                        texts(relationship.source(), "RELATIONSHIP", relationship.requirement(), slot.name()));
                path.add(3, new Value.Whole(index(relationship)));
                yield path;
            }
        };
    }

    /** Calls a node SELF, so that the same operation of two nodes is written alike. */
    static Slot asSeenFrom(@Nullable String self, Slot slot) {
        return slot.owner() != Slot.Owner.RELATIONSHIP && slot.entity().equals(self)
                ? new Slot(slot.owner(), "SELF", slot.capability(), slot.attribute(), slot.name())
                : slot;
    }

    static Expression asSeenFrom(@Nullable String self, Expression expression) {
        return expression.reduce(reference -> reference instanceof Reference.Read read
                ? new Reference.Read(asSeenFrom(self, read.slot()), List.of(), read.position())
                : reference);
    }

    static List<Value> texts(String... texts) {
        return Stream.of(texts).<Value>map(Value.Text::new).toList();
    }

    private static Expression.Call call(String function, List<Value> start, List<Value> rest) {
        return new Expression.Call(
                function,
                Stream.<Expression>concat(start.stream(), rest.stream()).toList());
    }
}
