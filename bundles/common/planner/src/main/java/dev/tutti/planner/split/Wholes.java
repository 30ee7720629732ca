package dev.tutti.planner.split;

import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which substituted node each node is a part of. */
final class Wholes {
    private final Map<String, String> byPart = new HashMap<>();
    private final Set<String> wholes = new HashSet<>();

    Wholes(Topology topology) {
        for (Relationship each : topology.relationships().values()) {
            if (each.type().equals(Relationship.PART)) {
                byPart.put(each.target(), each.source());
                wholes.add(each.source());
            }
        }
    }

    @Nullable
    String of(String part) {
        return byPart.get(part);
    }

    /** A flat name as its own template has it, without the substituted nodes in front. */
    String ownName(String name) {
        int dot = name.lastIndexOf('.');
        while (dot >= 0 && !wholes.contains(name.substring(0, dot))) {
            dot = name.lastIndexOf('.', dot - 1);
        }
        return name.substring(dot + 1);
    }
}
