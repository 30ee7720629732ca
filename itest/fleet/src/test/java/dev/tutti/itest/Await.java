package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** Tests poll for what they expect, and never sleep. */
final class Await {
    private Await() {}

    static void until(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptions()
                .untilAsserted(assertion);
    }

    /** A zombie is not running, though Java says that it is alive. */
    static boolean isRunning(long pid) {
        try {
            return !Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") Z ");
        } catch (IOException gone) {
            return false;
        }
    }

    /** The processes that have this text in their command line or environment. */
    static List<Long> processesMentioning(String text) {
        return ProcessHandle.allProcesses()
                .map(ProcessHandle::pid)
                .filter(pid -> Stream.of("cmdline", "environ")
                        .anyMatch(part -> read(pid, part).contains(text)))
                .toList();
    }

    private static String read(long pid, String part) {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/" + pid + "/" + part)), UTF_8);
        } catch (IOException gone) {
            return "";
        }
    }
}
