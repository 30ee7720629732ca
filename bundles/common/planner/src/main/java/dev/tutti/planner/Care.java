package dev.tutti.planner;

import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the Update and Health policies ask for one node. Where two set the same property, the later one wins. */
public record Care(Map<String, Value> properties) {
    public static final Care DEFAULT = new Care(Map.of());

    /** Those of the policies that mean something. */
    public static final Set<String> PROPERTIES =
            Set.of("replace", "rollback", "renamed_from", "protect", "interval", "grace", "heal");

    /** By node; a node that no policy targets is left out. */
    public static Map<String, Care> of(Topology topology) {
        Map<String, Map<String, Value>> asked = new HashMap<>();
        for (Policy policy : topology.policies()) {
            if (concerns(policy)) {
                for (String node : targets(policy, topology)) {
                    policy.properties().forEach((name, property) -> {
                        if (property.value() instanceof Value value && !value.equals(Value.NULL)) {
                            asked.computeIfAbsent(node, any -> new HashMap<>()).put(name, value);
                        }
                    });
                }
            }
        }
        Map<String, Care> care = new HashMap<>();
        asked.forEach((node, properties) -> care.put(node, new Care(properties)));
        return care;
    }

    public static boolean concerns(Policy policy) {
        return policy.type().isA(TuttiTypes.UPDATE_POLICY) || policy.type().isA(TuttiTypes.HEALTH_POLICY);
    }

    /** The nodes that a policy applies to: a group stands for its members, and no target for every node. */
    public static List<String> targets(Policy policy, Topology topology) {
        if (policy.targets().isEmpty()) {
            return List.copyOf(topology.nodes().keySet());
        }
        List<String> nodes = new ArrayList<>();
        for (String target : policy.targets()) {
            Group group = topology.nodes().containsKey(target)
                    ? null
                    : topology.groups().get(target);
            nodes.addAll(group == null ? List.of(target) : group.members());
        }
        return nodes;
    }

    public boolean replaces() {
        return flag("replace", false);
    }

    public boolean rollsBack() {
        return flag("rollback", true);
    }

    public boolean protects() {
        return flag("protect", false);
    }

    public @Nullable String renamedFrom() {
        return properties.get("renamed_from") instanceof Value.Text name ? name.value() : null;
    }

    public boolean heals() {
        return flag("heal", true);
    }

    public Duration interval() {
        return seconds("interval", 15);
    }

    public Duration grace() {
        return seconds("grace", 30);
    }

    private boolean flag(String name, boolean otherwise) {
        return properties.get(name) instanceof Value.Bool flag ? flag.value() : otherwise;
    }

    private Duration seconds(String name, long otherwise) {
        return Duration.ofSeconds(properties.get(name) instanceof Value.Whole given ? given.value() : otherwise);
    }
}
