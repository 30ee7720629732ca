package dev.tutti.client.session;

import dev.tutti.client.RefusedException;

/** The broker could not be reached at all. */
public final class UnreachableException extends RefusedException {
    private static final long serialVersionUID = 1L;

    UnreachableException(String why) {
        super("cannot reach the broker: " + why);
    }
}
