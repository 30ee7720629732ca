package dev.tutti.planner.split;

import dev.tutti.planner.unit.Expansion;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The nodes and values that one agent, or the operators, get of a model under a strategy. */
final class Share {
    private final ModelIndex index;
    private final Placement placement;
    private final Expansion expansion;
    private final Strategy strategy;
    private final Set<Slot> setHere;
    private final Map<String, Expansion> byOwner = new HashMap<>();
    private final Cut cut;
    private final List<Reference.Read> unasked;

    /** {@code shown} are the nodes that come as they are written: its own, and under {@code full} others too. */
    Share(
            ModelIndex index,
            Placement placement,
            Expansion expansion,
            Strategy strategy,
            Set<String> shown,
            Set<String> own,
            List<Expression> more,
            Position position) {
        this.index = index;
        this.placement = placement;
        this.expansion = expansion;
        this.strategy = strategy;
        Needs needs = Needs.of(index, shown, more);
        setHere = needs.outputs().stream().map(Reference.Read::slot).collect(Collectors.toSet());
        cut = new Cut(index, shown, needs, this::worth);
        Collection<String> copied = switch (strategy) {
            case FULL ->
                index.topology().nodes().keySet().stream()
                        .filter(node -> !own.contains(node))
                        .toList();
            case PROXY_REPLACEMENT -> cut.proxies();
            case REDUCED_PROXY, SEPARATED, SEPARATED_NETWORK -> List.of();
        };
        unasked = cut.widen(copied, position);
    }

    private Expression worth(Slot slot) {
        if (expansion.isDynamic(slot) && !setHere.contains(slot)) {
            return Value.NULL;
        } else if (strategy != Strategy.SEPARATED_NETWORK) {
            return expansion.valueOf(slot);
        }
        // Each agent sends its own part of a value, so that none has to hold another's.
        return byOwner.computeIfAbsent(
                        ownerOf(slot),
                        owner -> expansion.within(
                                each -> ownerOf(each).isEmpty() || ownerOf(each).equals(owner)))
                .valueOf(slot);
    }

    private String ownerOf(Slot slot) {
        return placement.agents().getOrDefault(index.holderOf(slot), "");
    }

    /** The properties that the strategy copies, read or not. */
    List<Reference.Read> unasked() {
        return unasked;
    }

    /** What the proxies hold, and what is sent in its place. */
    Messages messages() {
        return strategy == Strategy.SEPARATED_NETWORK
                ? Messages.of(cut.copies(), index, placement)
                : new Messages(cut.copies(), Map.of());
    }

    Topology topology() {
        return cut.topology(messages().copies());
    }

    /** The nodes whose names it does not learn. */
    Set<String> hidden() {
        return cut.proxies().stream()
                .filter(node -> strategy.hidesNames() && placement.agents().containsKey(node))
                .collect(Collectors.toSet());
    }

    /** The values of others' nodes that it holds or is sent, given the attributes that it is sent. */
    List<Slot> foreignValues(Set<Slot> received) {
        Set<Slot> values = new LinkedHashSet<>();
        cut.copies().forEach((slot, copy) -> {
            if (!expansion.isDynamic(slot)
                    || received.contains(slot)
                    || !copy.value().equals(Value.NULL)) {
                values.add(slot);
            }
        });
        unasked.forEach(read -> values.add(read.slot()));
        received.stream().filter(expansion::isDynamic).forEach(values::add);
        return List.copyOf(values);
    }
}
