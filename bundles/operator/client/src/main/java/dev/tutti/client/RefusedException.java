package dev.tutti.client;

import java.io.IOException;

/** What was asked cannot be done. The message tells the user why, and what to do instead. */
public class RefusedException extends IOException {
    public RefusedException(String message) {
        super(message);
    }
}
