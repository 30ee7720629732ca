package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

/**
 * Asks who is there. From operators, each instance answers with its presence. From an instance to itself, only a
 * clone would hear one from a run that is not its own.
 */
public record Beacon(String run, boolean answer) {
    public Beacon {
        requireNonNull(run);
    }
}
