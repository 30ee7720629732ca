package dev.tutti.tosca.model;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A place in a model's text. Lines and columns count from 1, and a column is a code point.
 *
 * @param text all of the file, with line feeds between its lines; null if it may not be quoted. It takes no part in
 *     equality.
 */
public record Position(
        String file, int line, int column, @Nullable String text) {
    public Position(String file, int line, int column) {
        this(file, line, column, null);
    }

    /** The line that this is on. It takes a pass through the text. */
    public Optional<String> sourceLine() {
        if (text == null) {
            return Optional.empty();
        }
        int start = 0;
        for (int passed = 1; passed < line; passed++) {
            start = text.indexOf('\n', start) + 1;
            if (start == 0) {
                return Optional.empty();
            }
        }
        int end = text.indexOf('\n', start);
        return Optional.of(text.substring(start, end < 0 ? text.length() : end));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Position that && line == that.line && column == that.column && file.equals(that.file);
    }

    @Override
    public int hashCode() {
        return (file.hashCode() * 31 + line) * 8191 + column;
    }

    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
