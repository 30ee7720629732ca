package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Slot;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A unit while its operations are being put in order. */
final class Draft {
    /**
     * An operation in its place.
     *
     * @param key names it in a way that outlasts a rename
     * @param entity the node or relationship whose operation it is
     */
    record Entry(String title, String key, Phase phase, Operation operation, Slot.Owner owner, String entity) {
        boolean ofNode() {
            return owner == Slot.Owner.NODE;
        }
    }

    final String id;
    final String name;
    final String node;
    final List<String> ends;
    final Position position;
    final Set<String> awaits = new LinkedHashSet<>();
    final List<Entry> entries = new ArrayList<>();

    Draft(String id, String name, String node, List<String> ends, Position position) {
        this.id = id;
        this.name = name;
        this.node = node;
        this.ends = ends;
        this.position = position;
    }
}
