package dev.tutti.api.operation;

import java.util.OptionalInt;

/** An operation ran and did not succeed. The message is shown to the operator, beside the end of the log. */
public final class OperationFailedException extends Exception {
    private final transient OptionalInt exitCode;

    public OperationFailedException(String message) {
        super(message);
        this.exitCode = OptionalInt.empty();
    }

    public OperationFailedException(int exitCode) {
        super("exit code " + exitCode);
        this.exitCode = OptionalInt.of(exitCode);
    }

    public OptionalInt exitCode() {
        return exitCode;
    }
}
