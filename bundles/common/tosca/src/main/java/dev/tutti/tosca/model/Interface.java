package dev.tutti.tosca.model;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An interface of a node or relationship.
 *
 * @param operations only those that have an implementation, and the notifications that have that or an output
 * @param notifications which of them are notifications; one with no implementation has an artifact with no file
 */
public record Interface(Type type, Map<String, Operation> operations, Set<String> notifications) {
    /** Its notifications, or else its other operations. */
    public Map<String, Operation> members(boolean notifying) {
        Map<String, Operation> members = new LinkedHashMap<>(operations);
        members.keySet().removeIf(name -> notifications.contains(name) != notifying);
        return members;
    }

    public Interface with(Map<String, Operation> others) {
        return new Interface(
                type,
                others,
                notifications.stream().filter(others::containsKey).collect(Collectors.toUnmodifiableSet()));
    }
}
