package dev.tutti.server.web;

import java.io.IOException;

/** Ends a request with this status, and with the message as its {@code error}. */
public final class Refusal extends IOException {
    private final int status;

    public Refusal(int status, String message) {
        super(message);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
