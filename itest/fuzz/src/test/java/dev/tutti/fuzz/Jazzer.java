package dev.tutti.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs Jazzer for an hour, or for {@code $TUTTI_FUZZ_SECONDS}, in a folder that keeps its corpus and findings. */
final class Jazzer {
    static final Path CHECKOUT = Path.of(System.getProperty("tutti.checkout"));

    private Jazzer() {}

    static void run(Class<?> target, Path work, String heap, String... options)
            throws IOException, InterruptedException {
        Files.createDirectories(work.resolve("corpus"));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-Xmx" + heap,
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + target.getName(),
                // A model's patterns are its author's to write.
                "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexInjection",
                "-max_total_time=" + System.getenv().getOrDefault("TUTTI_FUZZ_SECONDS", "3600"),
                "-timeout=30"));
        command.addAll(List.of(options));
        command.add("corpus");
        Path log = work.resolve("log");
        int code = new ProcessBuilder(command)
                .directory(work.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();
        List<String> lines = Files.readAllLines(log, ISO_8859_1);
        System.out.println("  " + lines.get(lines.size() - 1));
        assertThat(code).as("Jazzer's exit code; %s has the finding", log).isZero();
    }
}
