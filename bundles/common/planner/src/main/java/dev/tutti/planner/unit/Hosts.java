package dev.tutti.planner.unit;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who is hosted on whom. */
public final class Hosts {
    private final Map<String, Relationship> hostedOn = new HashMap<>();
    private final List<String> hostsFirst = new ArrayList<>();
    private final Map<String, String> roots = new HashMap<>();

    public Hosts(Topology topology) {
        for (Relationship relationship : topology.relationships().values()) {
            if (TuttiTypes.isCalled(relationship.type(), TuttiTypes.HOSTED_ON)) {
                hostedOn.putIfAbsent(relationship.source(), relationship);
            }
        }
        Set<String> seen = new HashSet<>();
        for (String node : topology.nodes().keySet()) {
            Deque<String> chain = new ArrayDeque<>();
            for (String link = node; link != null && seen.add(link); link = hostOf(link)) {
                chain.push(link);
            }
            for (String guest : chain) {
                hostsFirst.add(guest);
                roots.put(guest, roots.getOrDefault(hostOf(guest), guest));
            }
        }
    }

    public @Nullable String hostOf(String node) {
        Relationship relationship = hostedOn.get(node);
        return relationship == null ? null : relationship.target();
    }

    /** The end of a node's chain of hosts: the node itself if it has none. */
    public String rootOf(String node) {
        return roots.getOrDefault(node, node);
    }

    /** Every node, each after its host. A cycle is cut somewhere. */
    public List<String> hostsFirst() {
        return hostsFirst;
    }
}
