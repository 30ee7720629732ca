package dev.tutti.tosca.model;

import java.util.List;
import java.util.Map;

/** A named set of nodes. */
public record Group(
        String name, Type type, List<String> members, Map<String, Parameter> properties, Position position) {

    public Group withMembers(List<String> others) {
        return new Group(name, type, others, properties, position);
    }
}
