package dev.tutti.agent.secret;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.agent.operation.NodeLog;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaskTest {
    @Test
    void noCutOfALogShowsAnyPartOfASecret(@TempDir Path folder) throws IOException {
        for (int seed = 0; seed < 100; seed++) {
            var random = new Random(seed);
            String secret = random.ints(4 + random.nextInt(40), 0, 5)
                    .mapToObj(i -> "XYZ\u00c9\"".substring(i, i + 1))
                    .collect(joining());
            var mask = new Mask();
            mask.learn(List.of(secret));
            String text = "before " + secret + secret + "\n"
                    + new Value.Text(secret).json().replaceAll("^.|.$", "") + " after " + secret.substring(0, 4);
            var log = new NodeLog(Files.writeString(folder.resolve("log"), text), mask);

            assertThat(log.tail(0, 1 + random.nextInt(text.length()), 10))
                    .as("seed %d", seed)
                    .matches("[a-z *\n]+");
            assertThat(log.tail(0, 1000, 10)).startsWith("before *").contains("* after *");
        }
    }

    @Test
    void theLinesOfALongSecretAndAFormerValueAreMaskedToo() {
        var mask = new Mask();
        mask.learn(List.of("former"));
        mask.learn(List.of("first line\nsecond line\n"));

        assertThat(mask.over("2: second line, former")).isEqualTo("2: ***********, ******");
    }
}
