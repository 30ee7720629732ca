package dev.tutti.tosca.model;

/** What a node offers to the requirements of others. */
public record Capability(Type type, Values values) {}
