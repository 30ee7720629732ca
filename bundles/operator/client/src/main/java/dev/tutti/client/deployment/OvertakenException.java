package dev.tutti.client.deployment;

import dev.tutti.client.RefusedException;

/** Another revision has taken the place of one's own. */
public final class OvertakenException extends RefusedException {
    private final boolean lost;

    OvertakenException(String message, boolean lost) {
        super(message);
        this.lost = lost;
    }

    /** Whether the other was made in ignorance of it. Else it builds on it. */
    public boolean isLost() {
        return lost;
    }
}
