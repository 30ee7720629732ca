package dev.tutti.docker.internal;

import static java.util.stream.Collectors.joining;

/** The little JSON that the engines are given. */
final class Json {
    private Json() {}

    static String quote(String text) {
        return text.chars()
                .mapToObj(c -> c < ' ' || c == '"' || c == '\\' ? "\\u%04x".formatted(c) : String.valueOf((char) c))
                .collect(joining("", "\"", "\""));
    }
}
