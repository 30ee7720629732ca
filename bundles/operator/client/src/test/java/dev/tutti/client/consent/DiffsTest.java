package dev.tutti.client.consent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DiffsTest {
    @TempDir
    Path folder;

    private Path file(String name, int lines, String word) throws IOException {
        return Files.write(
                folder.resolve(name),
                IntStream.range(0, lines).mapToObj(line -> word + line).toList());
    }

    @Test
    void aLongFileThatIsNewOrWhollyChangedIsShownInFull() throws IOException {
        Path now = file("now", 200_000, "new");

        assertThat(new Diffs().between(folder.resolve("none"), now))
                .hasSize(200_002)
                .endsWith("+new199999", "+");
        assertThat(new Diffs().between(file("then", 200_000, "old"), now))
                .hasSize(400_003)
                .contains("-old0", "+new0");
    }

    @Test
    void aSmallChangeInALongFileStaysSmall() throws IOException {
        assertThat(new Diffs().between(file("then", 100_000, "line"), file("now", 100_001, "line")))
                .filteredOn(line -> line.matches("[-+].*"))
                .containsExactly("+line100000");
    }

    @Test
    void whatWouldOverfillAReviewIsNamedAndLeavesRoomForTheRest() throws IOException {
        var diffs = new Diffs();
        Path none = folder.resolve("none");
        Path padding = Files.writeString(folder.resolve("padding"), "\n".repeat(300_000));

        assertThat(diffs.between(none, padding)).hasSize(300_002);
        assertThat(diffs.between(none, padding)).singleElement().asString().startsWith("NOT SHOWN");
        assertThat(diffs.between(none, file("script", 1, "echo"))).contains("+echo0");
    }
}
