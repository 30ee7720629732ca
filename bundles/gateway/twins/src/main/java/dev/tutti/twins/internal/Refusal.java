package dev.tutti.twins.internal;

/** Why a message or a value is not taken, with KubeEdge's code for it. It quotes no value, so it can be shown anywhere. */
final class Refusal extends Exception {
    static final int BAD_REQUEST = 400;
    static final int NOT_FOUND = 404;
    static final int CONFLICT = 409;
    static final int TOO_MANY = 429;

    private final int code;

    Refusal(String reason) {
        this(BAD_REQUEST, reason);
    }

    Refusal(int code, String reason) {
        super(reason, null, false, false);
        this.code = code;
    }

    int code() {
        return code;
    }

    String reason() {
        return String.valueOf(getMessage());
    }
}
