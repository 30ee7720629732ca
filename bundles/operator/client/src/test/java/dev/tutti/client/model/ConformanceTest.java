package dev.tutti.client.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tutti.tosca.Fetcher;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The OASIS community's public cases, which are kept beside the checkout, or where {@code tutti.conformance} says.
 * No fetcher is given, so no host that a case names is dialled.
 */
class ConformanceTest {
    private static final Path CASES =
            Path.of(System.getProperty("tutti.conformance", "../../../../shared/conformance"));

    @TestFactory
    Stream<DynamicTest> everyCaseGetsItsVerdictForItsReason() throws IOException {
        if (!Files.exists(CASES.resolve("cases.tsv"))) {
            // A factory that aborts by itself is not counted as skipped.
            return Stream.of(dynamicTest("the cases", () -> assumeTrue(false, "the cases are not at " + CASES)));
        }
        Properties reasons = new Properties();
        try (InputStream in = ConformanceTest.class.getResourceAsStream("reasons.properties")) {
            reasons.load(in);
        }
        return Files.readAllLines(CASES.resolve("cases.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .map(row -> dynamicTest(row[0], () -> {
                    Path file = CASES.resolve(row[0]);
                    if (row[1].equals("valid")) {
                        assertThat(problemsOf(file)).as(row[0]).isEmpty();
                    } else {
                        String reason = reasons.getProperty(file.getFileName().toString(), "a reason in the table");
                        assertThat(problemsOf(file)).as(row[0]).anyMatch(message -> message.contains(reason), reason);
                    }
                }));
    }

    private static List<String> problemsOf(Path file) throws IOException {
        try {
            Source.validate(file, List.of(file.getParent()), Published.NONE, Inputs.NONE, Fetcher.NONE)
                    .close();
            return List.of();
        } catch (InvalidModelException e) {
            return e.problems().stream().map(Problem::message).toList();
        }
    }
}
