package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Operation;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The interfaces whose operations Tutti runs by itself. A TOSCA 2.0 profile may bring its own of the same name. */
public enum Lifecycle {
    STANDARD("Standard", "tosca.interfaces.node.lifecycle.Standard"),
    CONFIGURE("Configure", "tosca.interfaces.relationship.Configure"),
    HEALTH("Health", "tutti.interfaces.Health");

    private static final Set<String> AT_TARGET =
            Set.of("pre_configure_target", "post_configure_target", "add_source", "remove_source");

    private final String usualName;
    private final String type;

    Lifecycle(String usualName, String type) {
        this.usualName = usualName;
        this.type = type;
    }

    /** Whether a relationship's operation runs on its target's agent. All others run on its source's. */
    public static boolean runsAtTarget(String operation) {
        return AT_TARGET.contains(operation);
    }

    public static boolean covers(String name, Interface candidate) {
        return Stream.of(values()).anyMatch(lifecycle -> lifecycle.matches(name, candidate));
    }

    private boolean matches(String name, Interface candidate) {
        return candidate.type().isA(type) || name.equalsIgnoreCase(usualName);
    }

    @Nullable
    Operation find(Map<String, Interface> interfaces, String name) {
        for (Map.Entry<String, Interface> entry : interfaces.entrySet()) {
            Interface candidate = entry.getValue();
            if (candidate.operations().containsKey(name) && matches(entry.getKey(), candidate)) {
                return candidate.operations().get(name);
            }
        }
        return null;
    }
}
