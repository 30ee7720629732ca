package dev.tutti.cli;

import dev.tutti.client.RefusedException;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a passphrase comes from. It is never an argument, which other users could see. */
final class Passphrase {
    private static final String VARIABLE = "TUTTI_PASSPHRASE";

    @Option(
            names = "--passphrase-file",
            paramLabel = "FILE",
            description = "Its first line is the passphrase. Default: $" + VARIABLE + ", or else ask.")
    @Nullable
    Path file;

    /** One that is new is asked for twice. */
    char[] read(boolean isNew) throws IOException {
        String text = file != null ? firstLineOf(file) : System.getenv(VARIABLE);
        text = text != null ? text : ask(isNew);
        if (text.isBlank()) {
            throw new RefusedException("the passphrase is empty; give one");
        }
        // Keyboards differ in how they spell an accent.
        return Normalizer.normalize(text, Normalizer.Form.NFC).toCharArray();
    }

    private static String firstLineOf(Path file) throws IOException {
        try (BufferedReader lines = Files.newBufferedReader(file)) {
            return Objects.requireNonNullElse(lines.readLine(), "");
        } catch (CharacterCodingException e) {
            throw new RefusedException(file + " is not UTF-8 text; put the passphrase on its first line");
        }
    }

    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal, on all but Java 22 to 24.
    private static String ask(boolean twice) throws RefusedException {
        Console console = System.console();
        char[] typed = console == null ? null : console.readPassword("Passphrase: ");
        if (console == null || typed == null) {
            throw new RefusedException(
                    "there is nobody to ask for the passphrase; pass --passphrase-file, or set " + VARIABLE);
        } else if (twice && !Arrays.equals(typed, console.readPassword("Again: "))) {
            throw new RefusedException("the two passphrases differ; try again");
        }
        return new String(typed);
    }
}
