package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @TempDir
    Path home;

    @Test
    void theDemoPrintsReadingsFromTheDatabaseAndLeavesNothingBehind() throws IOException {
        Command.Result demo = Command.tutti(home, "demo").result().ok();

        assertThat(demo.out().lines()).hasSizeGreaterThanOrEqualTo(5).allMatch(line -> line.matches(".*\\d+\\.\\d+.*"));
        assertThat(demo.err())
                .contains("TemperaturAgent", "DataProcessingAgent", "DatabaseAgent", "temperature: undeployed");
        assertNothingLeftOf(demo.err());
        assertThat(Disk.list(home)).isEmpty();
    }

    @Test
    @Tag("slow")
    void aDemoThatIsInterruptedLeavesNothingBehindEither() {
        Command demo = Command.tutti(home, "demo");
        Await.until(() -> assertThat(demo.errSoFar()).contains("database started"));

        demo.process().destroy();

        assertNothingLeftOf(demo.result().err());
    }

    private static void assertNothingLeftOf(String output) {
        Matcher folder = Pattern.compile("/\\S*tutti-demo\\d+").matcher(output);
        assertThat(folder.find()).isTrue();
        assertThat(Await.processesMentioning(folder.group())).isEmpty();
        assertThat(Path.of(folder.group())).doesNotExist();
    }
}
