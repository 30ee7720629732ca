package dev.tutti.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs Jazzer for an hour, or for {@code $TUTTI_FUZZ_SECONDS}. Its corpus and findings are kept in {@code .build/fuzz}. */
class ReaderFuzz {
    private static final Path CHECKOUT = Path.of(System.getProperty("tutti.checkout"));

    @Test
    void noInputCrashesOrHangsTheReaderOrFillsItsHeap() throws Exception {
        Path work = CHECKOUT.resolve(".build/fuzz");
        Sample.main(new String[] {
            work.resolve("corpus").toString(),
            CHECKOUT.resolve("examples").toString(),
            CHECKOUT.resolve("../shared/conformance").toString()
        });
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + ReaderTarget.class.getName(),
                "--instrumentation_includes=dev.tutti.tosca.**",
                // A model's patterns are its author's to write.
                "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexInjection",
                "-max_total_time=" + System.getenv().getOrDefault("TUTTI_FUZZ_SECONDS", "3600"),
                "-max_len=16384",
                "-timeout=30",
                "corpus"));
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
