package dev.tutti.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Takes a secret's value from a user, by ways that leave it in no history and on no command line. */
public final class SecretInput {
    public static final String NO_ARGUMENT =
            "a secret's value is never an argument, which other users can read; pipe it in, type it at the prompt, or use --file";
    private static final int MOST_BYTES = 64 << 10;

    private SecretInput() {}

    /** From a file if there is one, or else from stdin, with a prompt if that is a terminal. */
    public static String read(String name, @Nullable Path file) throws IOException {
        if (file == null) {
            return isTyped() ? ask(name) : read(System.in);
        } else if (Files.isDirectory(file) || !Files.isReadable(file)) {
            throw new IOException(file + " is not a file that can be read");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return read(in);
        }
    }

    private static boolean isTyped() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/0")).toString().matches("/dev/(pts/|tty|console).*");
        } catch (IOException closed) {
            return false;
        }
    }

    @SuppressWarnings("SystemConsoleNull") // It is null on Java 17, and a later one hides typing all the same.
    private static String ask(String name) throws IOException {
        Console console = System.console();
        if (console == null) {
            throw new IOException(
                    "typing cannot be hidden while the output is redirected; pipe the value in, or use --file");
        }
        char[] typed = console.readPassword("Value of %s: ", name);
        return checked(typed == null ? "" : new String(typed));
    }

    private static String read(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
            throw new IOException("a secret can be up to 64 KiB");
        }
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            // A key in PEM needs its last newline, and a password must not get the one that echo adds.
            return checked(text.indexOf('\n') == text.length() - 1 ? text.replaceFirst("\r?\n\\z", "") : text);
        } catch (CharacterCodingException e) {
            throw new IOException("the value is not UTF-8 text; encode it, as with base64", e);
        }
    }

    private static String checked(String value) throws IOException {
        if (value.isBlank()) {
            throw new IOException("the value is empty; pipe it in, type it at the prompt, or use --file");
        } else if (value.contains("\0")) {
            throw new IOException("the value holds a NUL character, which no variable can; encode it, as with base64");
        }
        return value;
    }
}
