package dev.tutti.tosca.model;

/**
 * A property, attribute, input or output.
 *
 * @param value assigned or default, an attribute's before any operation sets it; {@link Value#NULL} when unset
 */
public record Parameter(Kind kind, Expression value, Position position) {}
