package dev.tutti.tosca.model;

import java.util.List;
import java.util.Map;

/** A rule for some nodes or groups. */
public record Policy(
        String name,
        Type type,
        List<String> targets,
        Map<String, Parameter> properties,
        List<Trigger> triggers,
        Position position) {}
