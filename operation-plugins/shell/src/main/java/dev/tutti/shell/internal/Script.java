package dev.tutti.shell.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.api.operation.OperationFailedException;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** A script file, and what its first line says about it. */
record Script(Path file, String firstLine) {
    private static final String BOM = "\uFEFF";
    private static final int LONGEST_FIRST_LINE = 4096;
    private static final Pattern OWN_NAME = Pattern.compile("(\\$\\{?)BASH_SOURCE(\\[0]|\\b(?!\\[))");

    static Script at(Path file) throws OperationFailedException, IOException {
        try (InputStream in = Files.newInputStream(file)) {
            String head = new String(in.readNBytes(LONGEST_FIRST_LINE), UTF_8);
            int end = head.indexOf('\n');
            return new Script(file.toAbsolutePath(), end < 0 ? head : head.substring(0, end));
        } catch (NoSuchFileException e) {
            throw new OperationFailedException("the script " + file + " does not exist");
        }
    }

    Optional<Interpreter> interpreter() {
        String line = firstLine.substring(hasBom() ? 1 : 0).stripTrailing();
        return line.startsWith("#!") && line.length() > 2
                ? Optional.of(Interpreter.parse(line.substring(2)))
                : Optional.empty();
    }

    /** Only the first line counts: a carriage return further down may be meant, or be part of a payload. */
    boolean isClean() {
        return !hasBom() && !hasCrlf();
    }

    /**
     * Writes the text that a shell can read. It ends at the first NUL, since a script reads its binary payload from
     * {@code $0}, which stays the original. {@code BASH_SOURCE} would name the copy, so it becomes {@code $0} too.
     */
    void writeCleanCopy(Path copy) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            in.skipNBytes(hasBom() ? BOM.getBytes(UTF_8).length : 0);
            for (int b = in.read(); b > 0; b = in.read()) {
                bytes.write(b);
            }
        }
        // This charset keeps every byte, whatever the script's encoding is.
        String text = OWN_NAME.matcher(bytes.toString(ISO_8859_1)).replaceAll("$1\\0");
        Files.writeString(copy, hasCrlf() ? text.replace("\r\n", "\n") : text, ISO_8859_1);
    }

    private boolean hasBom() {
        return firstLine.startsWith(BOM);
    }

    private boolean hasCrlf() {
        return firstLine.endsWith("\r");
    }
}
