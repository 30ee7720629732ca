package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Slot;
import java.util.Map;
import java.util.Set;

/**
 * The part of a topology that is to be run, and what only the whole model can tell about it.
 *
 * @param remoteNodes those that run elsewhere and can be waited for
 * @param remoteAttributes those that operations elsewhere set
 * @param cyclic the relationships that lie in a cycle of ConnectsTo
 * @param digests of the artifacts, by file
 */
public record Scope(
        Set<String> own,
        Set<String> remoteNodes,
        Set<Slot> remoteAttributes,
        Set<String> cyclic,
        Map<String, String> digests) {}
