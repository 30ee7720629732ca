package dev.tutti.planner.unit;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Relationship;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The interfaces whose operations Tutti runs by itself. A TOSCA 2.0 profile may bring its own of the same name. */
public enum Lifecycle {
    STANDARD("Standard", "create", "configure", "start", "stop", "delete"),
    CONFIGURE(
            "Configure",
            "pre_configure_source",
            "pre_configure_target",
            "post_configure_source",
            "post_configure_target",
            "add_target",
            "add_source",
            "target_changed",
            "remove_target",
            "remove_source"),
    HEALTH("Health", "check");

    private static final Set<String> AT_TARGET =
            Set.of("pre_configure_target", "post_configure_target", "add_source", "remove_source");

    private final String usualName;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of gives one that is.
    private final Set<String> operations;

    Lifecycle(String usualName, String... operations) {
        this.usualName = usualName;
        this.operations = Set.of(operations);
    }

    /** Whether a relationship's operation runs on its target's agent. All others run on its source's. */
    public static boolean runsAtTarget(String operation) {
        return AT_TARGET.contains(operation);
    }

    public static boolean isUsualName(String operation) {
        return Stream.of(values()).anyMatch(lifecycle -> lifecycle.operations.contains(operation));
    }

    public static boolean covers(String name, Interface candidate) {
        return Stream.of(values()).anyMatch(lifecycle -> lifecycle.matches(name, candidate));
    }

    /** Whether a node's operation, given as {@code Interface.operation}, has a place in its life. */
    public static boolean runsByItself(Node node, String operation) {
        return STANDARD.has(node.interfaces(), operation) || HEALTH.has(node.interfaces(), operation);
    }

    public static boolean runsByItself(Relationship relationship, String operation) {
        return STANDARD.has(relationship.interfaces(), operation)
                || CONFIGURE.has(relationship.interfaces(), operation);
    }

    /** What a node's agent calls such an operation, whatever the model calls its interface. */
    public static String titleOfCall(Node node, String operation) {
        return !runsByItself(node, operation)
                ? operation
                : (HEALTH.has(node.interfaces(), operation) ? HEALTH : STANDARD).usualName + "." + lastPart(operation);
    }

    public static String titleOfCall(Relationship relationship, String operation) {
        return (runsByItself(relationship, operation) ? lastPart(operation) : operation) + " of " + relationship.name();
    }

    private boolean has(Map<String, Interface> interfaces, String operation) {
        String name = operation.substring(0, operation.lastIndexOf('.'));
        Interface owner = interfaces.get(name);
        return owner != null
                && operations.contains(lastPart(operation))
                && matches(name, owner)
                && !owner.notifications().contains(lastPart(operation));
    }

    private static String lastPart(String operation) {
        return operation.substring(operation.lastIndexOf('.') + 1);
    }

    private boolean matches(String name, Interface candidate) {
        return TuttiTypes.isCalled(candidate.type(), usualName) || name.equalsIgnoreCase(usualName);
    }

    @Nullable
    Operation find(Map<String, Interface> interfaces, String name) {
        for (Map.Entry<String, Interface> entry : interfaces.entrySet()) {
            Interface candidate = entry.getValue();
            if (candidate.operations().containsKey(name)
                    && !candidate.notifications().contains(name)
                    && matches(entry.getKey(), candidate)) {
                return candidate.operations().get(name);
            }
        }
        return null;
    }
}
