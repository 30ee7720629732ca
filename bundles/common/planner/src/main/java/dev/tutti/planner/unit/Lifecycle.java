package dev.tutti.planner.unit;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Operation;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The interfaces whose operations Tutti runs by itself. A TOSCA 2.0 profile may bring its own of the same name. */
public enum Lifecycle {
    STANDARD("Standard"),
    CONFIGURE("Configure"),
    HEALTH("Health");

    private static final Set<String> AT_TARGET =
            Set.of("pre_configure_target", "post_configure_target", "add_source", "remove_source");

    private final String usualName;

    Lifecycle(String usualName) {
        this.usualName = usualName;
    }

    /** Whether a relationship's operation runs on its target's agent. All others run on its source's. */
    public static boolean runsAtTarget(String operation) {
        return AT_TARGET.contains(operation);
    }

    public static boolean covers(String name, Interface candidate) {
        return Stream.of(values()).anyMatch(lifecycle -> lifecycle.matches(name, candidate));
    }

    /** Whether a node's operation has a place in its life, or else runs only on request. */
    static boolean runsByItself(String name, Interface owner, String operation) {
        return switch (operation) {
            case "create", "configure", "start", "stop", "delete" -> STANDARD.matches(name, owner);
            case "check" -> HEALTH.matches(name, owner);
            default -> false;
        };
    }

    private boolean matches(String name, Interface candidate) {
        return TuttiTypes.isCalled(candidate.type(), usualName) || name.equalsIgnoreCase(usualName);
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
