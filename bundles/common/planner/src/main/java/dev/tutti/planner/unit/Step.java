package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Slot;
import java.util.Map;

/**
 * An operation, ready to run once the attributes that it reads are known.
 *
 * @param woven whether it is a relationship's operation in a node's lane
 * @param fingerprint differs if, and only if, the operation would do something else
 * @param operation its inputs refer to nothing but {@code reads} and the node's artifacts
 * @param files the model's files that it finds in its work folder, by their place there
 * @param artifacts the places in the work folder of the node's artifacts, by name
 */
public record Step(
        String title,
        Phase phase,
        boolean woven,
        String fingerprint,
        Operation operation,
        Map<String, Artifact> files,
        Map<String, String> artifacts,
        Map<Slot, Attribute> reads,
        Map<String, Attribute> outputs) {}
