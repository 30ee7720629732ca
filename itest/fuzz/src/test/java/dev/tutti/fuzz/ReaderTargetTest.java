package dev.tutti.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReaderTargetTest {
    private static final Path EXAMPLES = Path.of(System.getProperty("tutti.checkout"), "examples");

    @TempDir
    Path scratch;

    @Test
    void aSeedWithImportsGetsAsFarAsTheWriter() throws IOException {
        assertThat(ReaderTarget.check(Sample.fold(EXAMPLES.resolve("temperature/service.yaml")), scratch))
                .isTrue();
    }
}
