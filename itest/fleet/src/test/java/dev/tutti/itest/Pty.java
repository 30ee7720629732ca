package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A program on a real terminal, which {@code script} provides, with the test at the keyboard. */
final class Pty implements AutoCloseable {
    private final Path screen;
    private final Process process;
    private int seen;

    Pty(Path home, List<String> command) throws IOException {
        screen = Files.createTempFile(home, "screen", "");
        String words = command.stream().map(word -> "'" + word + "'").collect(joining(" "));
        // A build that runs in the background hands down an ignored SIGINT.
        String line = "stty cols 200 rows 50; exec env --default-signal=INT " + words;
        var builder = new ProcessBuilder("script", "-qfec", line, "/dev/null")
                .redirectErrorStream(true)
                .redirectOutput(screen.toFile());
        builder.environment().put("TUTTI_HOME", home.toString());
        builder.environment().put("TERM", "xterm");
        builder.environment().put("SHELL", "/bin/sh");
        process = builder.start();
    }

    Pty type(String keys) throws IOException {
        process.getOutputStream().write(keys.getBytes(UTF_8));
        process.getOutputStream().flush();
        return this;
    }

    /** Waits for each text in turn, after those that it has waited for before. */
    Pty shows(String... texts) throws IOException {
        for (String text : texts) {
            Await.until(
                    () -> assertThat(Files.readString(screen).substring(seen)).contains(text));
            seen = Files.readString(screen).indexOf(text, seen) + text.length();
        }
        return this;
    }

    void exits(int code) {
        Await.until(() -> assertThat(process.exitValue()).isEqualTo(code));
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
    }
}
