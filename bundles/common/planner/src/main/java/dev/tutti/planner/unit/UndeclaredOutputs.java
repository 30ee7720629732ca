package dev.tutti.planner.unit;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The attributes that a playbook may set though no output is mapped to them, as templates written for xOpera expect:
 * those of its own node or relationship that nothing else sets or works out.
 */
final class UndeclaredOutputs {
    private static final Set<String> SET_BY_TOSCA = Set.of("tosca_id", "tosca_name", "state");

    private record Entity(Slot.Owner owner, String name) {}

    private final Map<Entity, List<Slot>> slots = new HashMap<>();

    /** The one unit that may set each entity's, since two would leave its readers with either value. */
    private final Set<Draft.Entry> setters = Collections.newSetFromMap(new IdentityHashMap<>());

    UndeclaredOutputs(Topology topology, List<Draft> drafts, Set<Slot> declared) {
        Map<Entity, Draft> units = new HashMap<>();
        for (Draft draft : drafts) {
            for (Draft.Entry entry : draft.entries) {
                var entity = new Entity(entry.owner(), entry.entity());
                if (mayReturnAny(entry, draft, topology) && draft.equals(units.computeIfAbsent(entity, any -> draft))) {
                    setters.add(entry);
                    slots.computeIfAbsent(entity, any -> open(entity, topology, declared));
                }
            }
        }
    }

    /** Of a relationship's operations only those at its source count, so that every subgraph comes to the same. */
    private static boolean mayReturnAny(Draft.Entry entry, Draft draft, Topology topology) {
        return TuttiTypes.typeOf(entry.operation().primary()).isA(TuttiTypes.PLAYBOOK)
                && (entry.ofNode()
                        || topology.relationship(entry.entity()).source().equals(draft.node));
    }

    private static List<Slot> open(Entity entity, Topology topology, Set<Slot> declared) {
        Values values = entity.owner() == Slot.Owner.NODE
                ? topology.node(entity.name()).values()
                : topology.relationship(entity.name()).values();
        return values.attributes().entrySet().stream()
                .filter(each ->
                        !SET_BY_TOSCA.contains(each.getKey()) && each.getValue().value() instanceof Value)
                .map(each -> new Slot(entity.owner(), entity.name(), "", true, each.getKey()))
                .filter(slot -> !declared.contains(slot))
                .toList();
    }

    List<Slot> all() {
        return slots.values().stream().flatMap(List::stream).toList();
    }

    List<Slot> of(Draft.Entry entry) {
        return setters.contains(entry)
                ? requireNonNull(slots.get(new Entity(entry.owner(), entry.entity())))
                : List.of();
    }
}
