package dev.tutti.tosca.model;

import java.util.Map;

/** A node template, with all that it inherits from its type. Its requirements are the topology's relationships. */
public record Node(
        String name,
        Type type,
        Values values,
        Map<String, Capability> capabilities,
        Map<String, Interface> interfaces,
        Map<String, Artifact> artifacts,
        Position position) {}
