package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

/**
 * Asks who is there. From operators, each instance answers with its presence. From an instance to itself, only a
 * clone would hear one from a run that is not its own.
 *
 * @param date by the operators' clock, in milliseconds since the epoch; 0 from an instance
 * @param asksFacts whether each is to send a fresh {@link Factsheet} first
 */
public record Beacon(String run, boolean answer, long date, boolean asksFacts) {
    public Beacon(String run, boolean answer) {
        this(run, answer, 0, false);
    }

    public Beacon {
        requireNonNull(run);
    }
}
