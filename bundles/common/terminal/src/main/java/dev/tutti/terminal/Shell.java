package dev.tutti.terminal;

import static dev.tutti.terminal.Conversation.DONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.terminal.wire.Call.Action;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/**
 * An agent's shell, on this process's standard input.
 *
 * @param timeout for a whole script; at a prompt, for each command
 */
public record Shell(
        Wire wire, Screen screen, Path history, @Nullable Duration timeout) {
    private static final Pattern LEAVING = Pattern.compile("\\s*(exit|quit|logout)( +0)?\\s*;?\\s*");

    /** Runs one command, or else all that are typed or piped in. Returns the exit code. */
    @SuppressWarnings("SystemConsoleNull") // Where there always is one, JLine finds out.
    public int run(@Nullable String command) throws IOException {
        try (var conversation = new Conversation(wire, screen)) {
            if (command != null) {
                return isLeaving(command) ? DONE : unattended(conversation, Action.RUN_LAST, command, timeout);
            }
            try (Prompt prompt = System.console() == null ? null : Prompt.open(conversation, history, screen)) {
                return prompt == null ? script(conversation) : converse(conversation, prompt);
            }
        }
    }

    private int converse(Conversation conversation, Prompt prompt) throws IOException {
        int opened = conversation.run(Action.OPEN, "", timeout);
        if (opened == DONE) {
            for (String line = prompt.read(); !isLeaving(line); line = prompt.read()) {
                if (isCommand(line)) {
                    conversation.run(Action.RUN, line, timeout);
                }
            }
        }
        return opened;
    }

    /** It stops at the first failure, since the rest may count on what has failed. */
    private int script(Conversation conversation) throws IOException {
        var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        long start = System.nanoTime();
        for (String line = lines.readLine(); line != null && !isLeaving(line); line = lines.readLine()) {
            Duration left = timeout == null ? null : timeout.minusNanos(System.nanoTime() - start);
            int code = isCommand(line) ? unattended(conversation, Action.RUN, line, left) : DONE;
            if (code != DONE) {
                return code;
            }
        }
        return DONE;
    }

    /** Between commands, Ctrl-C ends the process as usual. */
    private static int unattended(Conversation conversation, Action action, String command, @Nullable Duration limit)
            throws IOException {
        Object usual = Signals.register("INT", conversation::cancel);
        try {
            return conversation.run(action, command, limit);
        } finally {
            Signals.unregister("INT", usual);
        }
    }

    private static boolean isLeaving(String line) {
        return LEAVING.matcher(line).matches();
    }

    private static boolean isCommand(String line) {
        return line.lines().anyMatch(each -> !each.isBlank() && !each.strip().startsWith("#"));
    }
}
