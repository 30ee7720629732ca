package dev.tutti.agent.platform;

import java.io.IOException;

/** A revision needs what its owner may not use here. The message is for that owner, and gives away nothing else. */
public final class NotGrantedException extends IOException {
    public NotGrantedException(String message) {
        super(message);
    }
}
