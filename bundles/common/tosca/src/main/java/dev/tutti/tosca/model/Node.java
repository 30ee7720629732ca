package dev.tutti.tosca.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node template, with all that it inherits from its type. Its requirements are the topology's relationships.
 *
 * @param selector null unless it stands for a node of another service. Then it is the condition which that node must
 *     meet, and reads that node's values as this one's own.
 */
public record Node(
        String name,
        Type type,
        Values values,
        Map<String, Capability> capabilities,
        Map<String, Interface> interfaces,
        Map<String, Artifact> artifacts,
        @Nullable Expression selector,
        Position position) {}
