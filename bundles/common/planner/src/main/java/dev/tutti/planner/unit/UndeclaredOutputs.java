package dev.tutti.planner.unit;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Values;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The attributes that a playbook may set though no output is mapped to them, as templates written for xOpera expect:
 * those of its own node or relationship that no other unit sets, and that are not worked out from elsewhere.
 */
final class UndeclaredOutputs {
    private static final Set<String> SET_BY_TOSCA = Set.of("tosca_id", "tosca_name", "state");

    private record Entity(Slot.Owner owner, String name) {}

    private final Topology topology;
    private final IdentityHashMap<Draft.Entry, List<Slot>> slots = new IdentityHashMap<>();
    private final Set<Slot> all = new HashSet<>();

    UndeclaredOutputs(Topology topology, List<Draft> drafts, Set<Slot> declared) {
        this.topology = topology;
        // One unit may set each entity's, since two would leave its readers with either value.
        Map<Entity, Draft> units = new HashMap<>();
        for (Draft draft : drafts) {
            for (Draft.Entry entry : draft.entries) {
                var entity = new Entity(entry.owner(), entry.entity());
                if (mayReturnAny(entry, draft) && draft.equals(units.computeIfAbsent(entity, any -> draft))) {
                    List<Slot> open = open(entity).stream()
                            .filter(slot -> !entry.operation().outputs().containsKey(slot.name()))
                            .filter(slot -> !entry.operation().outputs().containsValue(slot))
                            .filter(slot -> !declared.contains(slot) || maps(draft, slot))
                            .toList();
                    slots.put(entry, open);
                    open.stream().filter(slot -> !declared.contains(slot)).forEach(all::add);
                }
            }
        }
    }

    /** Of a relationship's operations only those at its source count, so that every subgraph comes to the same. */
    private boolean mayReturnAny(Draft.Entry entry, Draft draft) {
        return TuttiTypes.typeOf(entry.operation().primary()).isA(TuttiTypes.PLAYBOOK)
                && (entry.ofNode()
                        || topology.relationship(entry.entity()).source().equals(draft.node));
    }

    private static boolean maps(Draft draft, Slot slot) {
        return draft.entries.stream()
                .anyMatch(entry -> entry.operation().outputs().containsValue(slot));
    }

    private List<Slot> open(Entity entity) {
        Values values = entity.owner() == Slot.Owner.NODE
                ? topology.node(entity.name()).values()
                : topology.relationship(entity.name()).values();
        return values.attributes().entrySet().stream()
                .filter(each -> !SET_BY_TOSCA.contains(each.getKey())
                        && isOwn(each.getValue().value(), entity))
                .map(each -> new Slot(entity.owner(), entity.name(), "", true, each.getKey()))
                .toList();
    }

    /** Fixed, or made of the entity's fixed properties, as is a property that is read as an attribute. */
    private boolean isOwn(Expression value, Entity entity) {
        return Expansion.reads(value).stream()
                .map(read -> read.slot())
                .allMatch(slot -> !slot.attribute()
                        && entity.equals(new Entity(slot.owner(), slot.entity()))
                        && Expansion.reads(topology.parameter(slot).value()).isEmpty());
    }

    /** Those that no operation maps. */
    Set<Slot> all() {
        return all;
    }

    List<Slot> of(Draft.Entry entry) {
        return slots.getOrDefault(entry, List.of());
    }
}
