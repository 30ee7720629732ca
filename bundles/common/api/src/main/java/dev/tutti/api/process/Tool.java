package dev.tutti.api.process;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A command that an executor runs for its own ends, such as an engine's client. The operation's inputs do not reach
 * it, so they cannot steer it.
 *
 * @param words the program and its arguments, which every user of the machine can read
 * @param environment added to the few variables that any child inherits from the agent
 * @param input all of its stdin
 * @param logged whether its stdout and stderr go to the operation's log, and not to the caller
 * @param timeout in place of what is left of the operation's, to clean up after that has run out
 */
public record Tool(
        List<String> words, Map<String, String> environment, String input, boolean logged, Optional<Duration> timeout) {

    /** How a tool ended. Of each stream, the first mebibyte is kept; both are empty if they were logged. */
    public record Exit(int code, String out, String err) {}

    public Tool(List<String> words, Map<String, String> environment) {
        this(words, environment, "", false, Optional.empty());
    }

    public Tool reading(String text) {
        return new Tool(words, environment, text, logged, timeout);
    }

    public Tool logging() {
        return new Tool(words, environment, input, true, timeout);
    }

    public Tool within(Duration time) {
        return new Tool(words, environment, input, logged, Optional.of(time));
    }

    /** Leaves out what may be secret. */
    @Override
    public String toString() {
        return words.toString();
    }
}
