package dev.tutti.tosca.model;

import java.util.Map;

/**
 * An interface of a node or relationship.
 *
 * @param operations only those that have an implementation
 */
public record Interface(Type type, Map<String, Operation> operations) {}
