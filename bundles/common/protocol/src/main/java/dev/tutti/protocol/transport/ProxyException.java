package dev.tutti.protocol.transport;

import java.io.IOException;

/** A proxy has opened no tunnel. The message says why in plain words, and holds no credentials. */
public final class ProxyException extends IOException {
    private static final long serialVersionUID = 1;

    private final boolean refusal;

    ProxyException(String message, boolean refusal) {
        super(message);
        this.refusal = refusal;
    }

    /** Whether somebody has to change a setting, as against waiting for the network. */
    public boolean isRefusal() {
        return refusal;
    }
}
