package dev.tutti.planner.select;

import dev.tutti.planner.unit.Expansion;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.util.List;

/**
 * A node of a running deployment, which another may select.
 *
 * @param id as its agent knows it
 * @param expansion of its deployment's topology
 */
public record Offer(String deployment, String agent, String id, Node node, Expansion expansion) {
    /** Names the node for as long as it lasts. */
    public String key() {
        return key(deployment, id);
    }

    public static String key(String deployment, String id) {
        return deployment + " " + id;
    }

    /** Namespaces are each model's own affair. */
    boolean isA(Type type) {
        return node.type().lineage().stream().map(Offer::plain).anyMatch(plain(type.name())::equals);
    }

    private static String plain(String name) {
        return name.substring(name.lastIndexOf(':') + 1);
    }

    /** Its own value in the place of one of the selecting node's. That is unset if it has none. */
    Expression valueFor(Slot wanted) {
        Capability capability = node.capabilities().get(wanted.capability());
        Values values = wanted.owner() == Slot.Owner.NODE
                ? node.values()
                : capability == null ? Values.NONE : capability.values();
        boolean attribute = wanted.attribute() && values.attributes().containsKey(wanted.name());
        if (!attribute && !values.properties().containsKey(wanted.name())) {
            return Value.NULL;
        }
        var slot = new Slot(wanted.owner(), node.name(), wanted.capability(), attribute, wanted.name());
        return expansion.expand(new Reference.Read(slot, List.of(), node.position()), node.position());
    }

    @Override
    public String toString() {
        return node.name() + " of " + deployment;
    }
}
