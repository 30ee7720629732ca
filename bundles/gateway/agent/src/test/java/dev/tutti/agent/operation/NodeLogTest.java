package dev.tutti.agent.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.tutti.agent.secret.Mask;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeLogTest {
    @TempDir
    Path folder;

    private NodeLog logOf(int count, String line) throws IOException {
        return new NodeLog(Files.write(folder.resolve("log"), Collections.nCopies(count, line)), new Mask());
    }

    @Test
    void theEndOfALongLogTakesLessMemoryThanTheLog() throws IOException {
        NodeLog log = logOf(50_000, "a line");
        assertThat(log.tail(0, NodeLog.CAP, 50)).hasLineCount(50);
        var thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        long before = thread.getCurrentThreadAllocatedBytes();
        log.tail(0, NodeLog.CAP, 50);

        assertThat(thread.getCurrentThreadAllocatedBytes() - before).isLessThan(log.size());
    }

    @Test
    void aNoteMakesItsFolderOrSaysWhyItCannot() throws IOException {
        var log = new NodeLog(folder.resolve("nodes/a/log"), new Mask());
        log.note("begun");
        assertThat(log.file()).content().endsWith("Z] begun\n");

        Path taken = Files.createSymbolicLink(folder.resolve("nodes/b"), Path.of("nowhere"));
        assertThatThrownBy(() -> new NodeLog(taken.resolve("log"), new Mask()).note("begun"))
                .isInstanceOf(FileAlreadyExistsException.class)
                .hasMessage(taken.toString());
    }

    @Test
    void theLastLinesAreWholeHoweverLong() throws IOException {
        for (int length = 1; length < 2_000; length += 14) {
            String line = "x".repeat(length);
            assertThat(logOf(9, line).tail(0, NodeLog.CAP, 3).lines()).containsExactly(line, line, line);
        }
    }
}
