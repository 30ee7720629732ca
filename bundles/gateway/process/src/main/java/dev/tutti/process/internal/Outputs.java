package dev.tutti.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@code NAME=value} lines of {@code $TUTTI_OUTPUTS}. */
final class Outputs {
    private static final int MAX_BYTES = 64 * 1024;
    private static final Pattern LINE = Pattern.compile("([^=\\s]+)=(.*?)\r?", Pattern.DOTALL);

    private Outputs() {}

    static Map<String, String> all(Path file) throws OperationFailedException, IOException {
        return parse(read(file));
    }

    /** For a process that still runs, and may be in the middle of a line. */
    static Map<String, String> ofCompleteLines(Path file) throws OperationFailedException, IOException {
        String text = read(file);
        return parse(text.substring(0, text.lastIndexOf('\n') + 1));
    }

    private static String read(Path file) throws OperationFailedException, IOException {
        if (file.toFile().length() == 0) {
            return "";
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new OperationFailedException("$TUTTI_OUTPUTS is larger than 64 KiB");
            }
            return new String(bytes, UTF_8);
        } catch (NoSuchFileException e) {
            return "";
        }
    }

    private static Map<String, String> parse(String text) throws OperationFailedException {
        Map<String, String> outputs = new LinkedHashMap<>();
        String[] lines = text.isEmpty() ? new String[0] : text.split("\n", -1);
        for (int i = 0; i < lines.length; i++) {
            Matcher line = LINE.matcher(lines[i]);
            if (line.matches()) {
                outputs.put(line.group(1), line.group(2));
            } else if (!lines[i].isBlank()) {
                // The line may be part of a secret, so it is not quoted.
                throw new OperationFailedException("line " + (i + 1) + " of $TUTTI_OUTPUTS is not NAME=value");
            }
        }
        return outputs;
    }
}
