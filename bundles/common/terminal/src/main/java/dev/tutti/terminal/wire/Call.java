package dev.tutti.terminal.wire;

import static java.util.Objects.requireNonNull;

/**
 * What a shell asks of an agent.
 *
 * @param session named by the shell, so that the first command needs no round trip before it
 * @param number of the command that this is about, counted from 1
 */
public record Call(Action action, String session, int number, String command) {
    /** The kind of request that carries a call through the broker, and the key of the call and of its answer. */
    public static final String KIND = "shell";

    /** What is asked. */
    public enum Action {
        /** Begins a session whose answers bring {@link Names}. */
        OPEN,
        RUN,
        /** Runs a command, and ends the session with it. */
        RUN_LAST,
        /** Waits for more of what the command prints. */
        MORE,
        CANCEL,
        CLOSE
    }

    public Call {
        requireNonNull(action);
        requireNonNull(session);
        requireNonNull(command);
    }
}
