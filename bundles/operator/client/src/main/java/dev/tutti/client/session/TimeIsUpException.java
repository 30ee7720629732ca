package dev.tutti.client.session;

import java.io.IOException;

/** The caller's time ran out. Whatever has been published goes on without it. */
public final class TimeIsUpException extends IOException {
    TimeIsUpException(String waitingFor) {
        super("the time ran out while waiting for " + waitingFor);
    }
}
