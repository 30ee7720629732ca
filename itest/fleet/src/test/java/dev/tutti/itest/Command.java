package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One run of {@code ./tutti}, as a user would start it. */
final class Command {
    static final Path CHECKOUT =
            Path.of(System.getProperty("tutti.checkout")).toAbsolutePath().normalize();

    private static final Duration LONGEST = Duration.ofMinutes(4);

    /** What came of it. */
    record Result(List<String> command, int code, String out, String err) {
        Result exits(int expected) {
            assertThat(code)
                    .as("the exit code of %s, which printed:%n%s%s", command, out, err)
                    .isEqualTo(expected);
            return this;
        }

        Result ok() {
            return exits(0);
        }

        Tree json() {
            try {
                return new Tree(JSON.std.anyFrom(out));
            } catch (IOException e) {
                throw new AssertionError("not JSON: " + out, e);
            }
        }
    }

    private final List<String> command;
    private final Process process;
    private final Path out;
    private final Path err;

    Command(Path home, List<String> command) {
        this.command = command;
        try {
            out = Files.createTempFile("tutti", ".out");
            err = Files.createTempFile("tutti", ".err");
            var builder = new ProcessBuilder(command)
                    .directory(Files.createDirectories(home).toFile())
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().put("TUTTI_HOME", home.toString());
            builder.environment().remove("LC_ALL");
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Command tutti(Path home, Object... arguments) {
        return new Command(
                home,
                Stream.concat(Stream.of(CHECKOUT.resolve("tutti")), Stream.of(arguments))
                        .map(String::valueOf)
                        .toList());
    }

    String outSoFar() throws IOException {
        return Files.readString(out);
    }

    String errSoFar() throws IOException {
        return Files.readString(err);
    }

    Process process() {
        return process;
    }

    Result result() {
        try {
            if (!process.waitFor(LONGEST.toSeconds(), TimeUnit.SECONDS)) {
                process.destroyForcibly();
                throw new AssertionError(command + " did not end. It printed:\n" + errSoFar());
            }
            var result = new Result(command, process.exitValue(), Files.readString(out), errSoFar());
            Files.delete(out);
            Files.delete(err);
            return result;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
