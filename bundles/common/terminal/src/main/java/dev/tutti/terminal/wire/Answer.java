package dev.tutti.terminal.wire;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What a command has printed since the last answer.
 *
 * @param failure why it has failed, or nothing
 * @param names only when they have changed
 */
public record Answer(
        String out,
        String err,
        boolean finished,
        String failure,
        @Nullable Names names) {
    public static final Answer DONE = failed("");

    public Answer {
        requireNonNull(out);
        requireNonNull(err);
        requireNonNull(failure);
    }

    public static Answer failed(String why) {
        return new Answer("", "", true, why, null);
    }

    public Answer with(Names changed) {
        return new Answer(out, err, finished, failure, changed);
    }
}
