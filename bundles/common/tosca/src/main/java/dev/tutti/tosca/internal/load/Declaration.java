package dev.tutti.tosca.internal.load;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.yaml.Element;

/**
 * A type as a file writes it.
 *
 * @param name unique in its family: with the namespaces through which the entry file reaches it
 */
public record Declaration(Family family, String name, Element body) {}
