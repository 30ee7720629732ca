package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.snakeyaml.engine.v2.api.Load;

/** {@code tutti validate}, whole process, beside a JVM that only composes the same YAML. */
class ValidateBenchmark {
    private static final int RUNS = 5;
    private static final Path INSTALLATION = Command.CHECKOUT.resolve("runtime-assembly/operator/target/tutti");

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void validatingCostsLittleMoreThanParsingAndGrowsWithTheModel(LargeModel shape) throws IOException {
        Path small = shape.write(10_000, folder);
        Path large = shape.write(100_000, folder);

        double floor = seconds(() -> compose(small));
        double tuned = seconds(() -> compose(small, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmn128m"));
        double ten = seconds(() -> validate(small));
        double hundred = seconds(() -> validate(large));

        System.out.printf(
                "  %-5s floor %.2f s (%.2f s with the CLI's JVM options); 10,000 nodes %.2f s, %.1fx (%.1fx) the floor;"
                        + " 100,000 nodes %.2f s, %.1fx that%n",
                shape, floor, tuned, ten, ten / floor, ten / tuned, hundred, hundred / ten);
        assertThat(ten / floor).as("10,000 nodes, over the floor").isLessThanOrEqualTo(2.5);
        assertThat(hundred / ten).as("100,000 nodes, over 10,000").isLessThanOrEqualTo(12);
    }

    private Command validate(Path model) {
        return new Command(folder, List.of(INSTALLATION + "/bin/tutti", "validate", model.toString()));
    }

    private Command compose(Path model, String... options) {
        List<String> words = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        words.addAll(List.of(options));
        String classes = jarOf(ComposeOnly.class) + ":" + jarOf(Load.class);
        words.addAll(List.of("-cp", classes, ComposeOnly.class.getName(), model.toString()));
        return new Command(folder, words);
    }

    private static String jarOf(Class<?> type) {
        return Path.of(URI.create(
                        type.getProtectionDomain().getCodeSource().getLocation().toString()))
                .toString();
    }

    private static double seconds(Supplier<Command> start) {
        List<Double> runs = new ArrayList<>();
        while (runs.size() < RUNS) {
            runs.add(Chains.seconds(() -> start.get().result().ok()));
        }
        return Chains.median(runs);
    }
}
