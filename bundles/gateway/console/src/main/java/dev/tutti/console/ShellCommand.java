package dev.tutti.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.terminal.Screen;
import dev.tutti.terminal.Shell;
import dev.tutti.terminal.wire.ShellSocket;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code tutti-agent shell}. It reads its few options itself: picocli would nearly double the console's size. */
public final class ShellCommand {
    private static final String USAGE = """
            Usage: tutti-agent shell [AGENT_DIR] [-c COMMAND] [--json] [--timeout SECONDS]

            Opens the shell of the agent that is running in AGENT_DIR. It needs no broker.
            Run it as the agent's user. Piped input is run as a script.

              AGENT_DIR           Default: $TUTTI_AGENT_DIR, or else /var/lib/tutti.
              -c COMMAND          Run this, and leave.
              --json              Print each command's result as JSON.
              --timeout SECONDS   Cancel after this long, with exit code 3.

            Example: tutti-agent shell -c 'nodes | grep error'
            """;

    private @Nullable String folder;
    private @Nullable String command;
    private @Nullable Duration timeout;
    private boolean json;
    private boolean help;

    private ShellCommand(Deque<String> words) {
        while (!words.isEmpty()) {
            String word = words.pop();
            if (word.matches("(?s)--(command|timeout)=.*")) {
                words.push(word.substring(word.indexOf('=') + 1));
                word = word.substring(0, word.indexOf('='));
            }
            switch (word) {
                case "-c", "--command" -> command = valueOf(word, words);
                case "--timeout" -> timeout = seconds(valueOf(word, words));
                case "--json" -> json = true;
                case "-h", "--help" -> help = true;
                default -> {
                    if (word.startsWith("-") || folder != null) {
                        throw new IllegalArgumentException("'" + word + "' is not expected here");
                    }
                    folder = word;
                }
            }
        }
    }

    public static void main(String[] arguments) {
        ShellCommand parsed;
        try {
            parsed = new ShellCommand(new ArrayDeque<>(List.of(arguments)));
        } catch (IllegalArgumentException e) {
            System.err.println("tutti-agent: " + e.getMessage() + "\nSee `tutti-agent shell --help`.");
            System.exit(2);
            return;
        }
        System.exit(parsed.run());
    }

    private int run() {
        if (help) {
            System.out.print(USAGE);
            return 0;
        }
        var screen = new Screen(
                "tutti-agent",
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                json);
        var socket = new ShellSocket(
                Path.of(folder != null ? folder : System.getenv().getOrDefault("TUTTI_AGENT_DIR", "/var/lib/tutti")));
        // The agent's user may have no home, and root must not leave a file that shuts that user out.
        Path history = socket.folder().resolve("history-" + System.getProperty("user.name"));
        try {
            return new Shell(new SocketWire(socket), screen, history, timeout).run(command);
        } catch (IOException e) {
            screen.complain(String.valueOf(e.getMessage()));
            return 1;
        }
    }

    private static String valueOf(String option, Deque<String> words) {
        if (words.isEmpty()) {
            throw new IllegalArgumentException(option + " needs a value");
        }
        return words.pop();
    }

    private static Duration seconds(String text) {
        if (!text.matches("\\d{1,9}(\\.\\d+)?")) {
            throw new IllegalArgumentException("--timeout takes a number of seconds, not '" + text + "'");
        }
        return Duration.ofMillis(new BigDecimal(text).movePointRight(3).longValue());
    }
}
