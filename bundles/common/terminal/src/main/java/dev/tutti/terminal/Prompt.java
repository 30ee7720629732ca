package dev.tutti.terminal;

import dev.tutti.storage.Disk;
import java.io.IOError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** Line editing, history and completion. No key goes to the agent. */
final class Prompt implements AutoCloseable {
    private static final int HISTORY_LINES = 500;
    private static final int ATTEMPTS = 3;

    private final Conversation conversation;
    private final LineReader reader;

    private Prompt(Conversation conversation, LineReader reader) {
        this.conversation = conversation;
        this.reader = reader;
    }

    /** Null if there is no terminal. */
    static @Nullable Prompt open(Conversation conversation, Path history, Screen screen) throws IOException {
        Terminal terminal;
        try {
            terminal = TerminalBuilder.builder()
                    .system(true)
                    .provider("exec")
                    .dumb(false)
                    .build();
        } catch (IllegalStateException none) {
            return null;
        }
        terminal.handle(Terminal.Signal.INT, signal -> conversation.cancel());
        LineReader reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .completer(new Completion(conversation::names))
                .variable(LineReader.HISTORY_FILE_SIZE, HISTORY_LINES)
                // '!' and '\' belong to filters and patterns.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                // JLine answers a damaged timestamp by writing the file anew, for all to read.
                .option(LineReader.Option.HISTORY_TIMESTAMPED, false)
                .build();
        try {
            Disk.REAL.append(history, new byte[0]);
            Files.setPosixFilePermissions(history, PosixFilePermissions.fromString("rw-------"));
            reader.setVariable(LineReader.HISTORY_FILE, history);
        } catch (IOException e) {
            screen.complain("the history is not kept: cannot write " + history);
        }
        return new Prompt(conversation, reader);
    }

    /** Ctrl-C gives an empty line, and Ctrl-D {@code exit}. */
    String read() throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                return reader.readLine(
                        Screen.harmless(conversation.names().instance()).replace('%', '?') + "> ");
            } catch (UserInterruptException e) {
                return "";
            } catch (EndOfFileException e) {
                return "exit";
            } catch (IOError e) {
                // A second Ctrl-C can hit the stty that JLine has started.
                if (attempt == ATTEMPTS) {
                    throw new IOException("cannot use the terminal: " + e.getMessage(), e);
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        reader.getTerminal().close();
    }
}
