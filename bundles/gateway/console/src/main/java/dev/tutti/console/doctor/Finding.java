package dev.tutti.console.doctor;

import java.util.Locale;

/**
 * What one check has found.
 *
 * @param mend goes on from "To mend it, "; nothing if there is nothing to mend
 */
public record Finding(String check, Result result, String text, String mend) {
    /** Only a failure changes the exit code. */
    public enum Result {
        OK,
        SKIPPED,
        WARNING,
        FAILED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The text may quote a server or a tool, which must not drive the terminal. */
    public Finding {
        text = text.replaceAll("[\\p{C}&&[^\\n]]", "?");
    }

    static Finding ok(String check, String text) {
        return new Finding(check, Result.OK, text, "");
    }

    static Finding skipped(String check, String text) {
        return new Finding(check, Result.SKIPPED, text, "");
    }

    static Finding warning(String check, String text, String mend) {
        return new Finding(check, Result.WARNING, text, mend);
    }

    static Finding failed(String check, String text, String mend) {
        return new Finding(check, Result.FAILED, text, mend);
    }

    public boolean isFailure() {
        return result == Result.FAILED;
    }

    /** For something that has a working alternative. */
    Finding softened() {
        return isFailure() ? warning(check, text, mend) : this;
    }
}
