package dev.tutti.tosca;

import static dev.tutti.tosca.Models.SIMPLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Past each limit comes one refusal that names it. */
class LimitsTest {
    private Models models;

    @BeforeEach
    void makeAFolder(@TempDir Path folder) {
        models = new Models(folder);
    }

    private static void assertRefused(List<String> problems, String reason) {
        assertThat(problems).singleElement().asString().contains(reason);
    }

    private List<String> problems(byte[] zip) throws IOException {
        return models.problems(Files.write(models.folder().resolve("model.csar"), zip), Inputs.NONE);
    }

    private static byte[] zipOf(int files) throws IOException {
        return Zip.of(
                UTF_8,
                IntStream.range(0, files)
                        .boxed()
                        .flatMap(n -> Stream.of("f" + n, ""))
                        .toArray(String[]::new));
    }

    @Test
    void aFileHas64MiB() throws IOException {
        try (var file = new RandomAccessFile(models.write("large.yaml", SIMPLE).toFile(), "rw")) {
            file.setLength((64 << 20) + 1);
        }
        assertRefused(
                models.problems(SIMPLE + "imports: [large.yaml]\nnode_types: {A: {derived_from: DefinedThere}}"),
                "large.yaml:1:1: the file is larger than 64 MiB");
    }

    @Test
    void nestingEndsAt200() throws Exception {
        String start = SIMPLE + "dsl_definitions: {deep: ";
        assertThat(models.read(start + "[".repeat(199) + "]".repeat(199) + "}").nodes())
                .isEmpty();
        assertRefused(models.problems(start + "[".repeat(100_000)), "nested more than 200 deep");
    }

    @Test
    void aliasesCannotMultiplyWithoutEnd() throws IOException {
        String doubling = IntStream.range(0, 60)
                .mapToObj(n -> "  a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(n + 1, n))
                .collect(joining());
        assertRefused(models.problems(SIMPLE + "dsl_definitions:\n  a0: &a0 x\n" + doubling), "aliases expand to");
    }

    @Test
    void aliasesOfALongTextCountByItsLength() throws IOException {
        assertRefused(
                models.problems(SIMPLE + "dsl_definitions:\n  a: &a " + "x".repeat(100_000) + "\n  b: ["
                        + "*a, ".repeat(10_000) + "]"),
                "aliases expand to");
    }

    @Test
    void importsEndAt1000Files() throws IOException {
        for (int n = 0; n < 1000; n++) {
            models.write(n + ".yaml", SIMPLE + "imports: [" + (n + 1) + ".yaml]");
        }
        assertRefused(models.problems(SIMPLE + "imports: [0.yaml]"), "more than 1000 files");
    }

    @Test
    void anArchiveHas100000Files() throws IOException {
        assertRefused(problems(zipOf(100_001)), "more than 100,000 files");
    }

    @Test
    void aZipBombIsRefusedByItsTableOfContents() throws IOException {
        assertRefused(problems(Zip.claiming(zipOf(9), Zip.UNPACKED_SIZE, Integer.MAX_VALUE)), "more than 16 GiB");
        assertRefused(problems(Zip.claiming(zipOf(9), Zip.PACKED_SIZE, 500)), "entries overlap");
    }

    @Test
    void aDamagedArchiveIsCalledSo() throws IOException {
        byte[] zip = Zip.of(UTF_8, "service.yaml", Models.shop());
        assertRefused(problems(Arrays.copyOf(zip, zip.length / 2)), "damaged");
        assertRefused(problems(Zip.claiming(zip, Zip.PACKED_SIZE, 50)), "damaged");
    }

    @Test
    void noEntryLeavesTheArchive() throws IOException {
        assertRefused(problems(Zip.of(UTF_8, "../service.yaml", SIMPLE)), "outside its root");
        assertRefused(problems(Zip.of(UTF_8, "..\\service.yaml", SIMPLE)), "outside its root");
    }
}
