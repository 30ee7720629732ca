package dev.tutti.tosca.model;

import java.util.Map;

/** The properties and attributes of one entity. */
public record Values(Map<String, Parameter> properties, Map<String, Parameter> attributes) {
    public static final Values NONE = new Values(Map.of(), Map.of());
}
