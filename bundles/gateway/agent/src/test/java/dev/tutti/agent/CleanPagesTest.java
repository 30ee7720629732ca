package dev.tutti.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CleanPagesTest {
    @TempDir
    Path process;

    @Test
    void ofThisJvmOnlyItsCodeAndArchiveAreTaken() throws IOException {
        assertThat(CleanPages.unwritten(Path.of("/proc/self")))
                .anyMatch(line -> line.matches("\\S+ r-xp .*/libjvm.so"))
                .allMatch(line -> line.matches("\\S+ r-.p .*(/libjvm.so|\\.jsa)"));
    }

    @Test
    void whatHasBeenOrCouldBeWrittenOrMovedIsLeft() throws IOException {
        String clean = map("1000-2000 r--p 0 0:0 1 /opt/tutti/classes.jsa", 0, 0);
        map("2000-3000 rw-p 0 0:0 1 /opt/tutti/classes.jsa", 0, 0);
        map("3000-4000 r--p 0 0:0 2 /jre/libjvm.so", 40, 0);
        map("4000-5000 r--p 0 0:0 2 /jre/libjvm.so", 0, 40);
        map("5000-6000 r-xp 0 0:0 3 /plugin/libother.so", 0, 0);
        append("maps", "6000-7000 r-xp 0 0:0 2 /jre/libjvm.so");
        append("smaps", "f6000-f7000 r-xp 0 0:0 2 /jre/libjvm.so", "Anonymous: 0 kB", "Swap: 0 kB", "VmFlags: rd");

        assertThat(CleanPages.unwritten(process)).containsExactly(clean);
    }

    private String map(String line, int written, int swapped) throws IOException {
        append("maps", line);
        append("smaps", line, "Anonymous: " + written + " kB", "Swap: " + swapped + " kB", "VmFlags: rd");
        return line;
    }

    private void append(String file, String... lines) throws IOException {
        Files.write(process.resolve(file), List.of(lines), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
