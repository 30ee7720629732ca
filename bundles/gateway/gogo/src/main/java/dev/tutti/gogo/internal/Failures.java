package dev.tutti.gogo.internal;

import java.io.EOFException;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.ExecutionException;
import org.apache.felix.gogo.runtime.CommandNotFoundException;
import org.apache.felix.gogo.runtime.SyntaxError;

/** What a command has thrown, in words for its user. */
final class Failures {
    private static final int LONGEST = 2000;

    private Failures() {}

    /** Never empty. */
    static String explain(Throwable failure) {
        String message = failure.getMessage();
        Throwable cause = failure.getCause();
        if (cause != null && (failure instanceof ExecutionException || failure instanceof InvocationTargetException)) {
            return explain(cause);
        } else if (message == null || message.isBlank()) {
            return failure.getClass().getName();
        } else if (failure instanceof CommandNotFoundException missing) {
            return "there is no command '" + missing.getCommand() + "'; `help` lists them";
        } else if (failure instanceof SyntaxError
                || (failure instanceof EOFException && cause instanceof SyntaxError)) {
            return "syntax error: " + message;
        } else if (message.startsWith("Cannot coerce ")) {
            return "wrong arguments; see `help " + message.replaceFirst("(?s)Cannot coerce ([^(]*).*", "$1") + "`";
        }
        String text = failure instanceof Error ? failure.toString() : message;
        return text.substring(0, Math.min(text.length(), LONGEST));
    }
}
