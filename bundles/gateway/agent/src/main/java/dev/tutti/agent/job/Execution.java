package dev.tutti.agent.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.agent.operation.JobTools;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.operation.User;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.protocol.document.JobOutput;
import dev.tutti.protocol.document.JobReport.Standing;
import dev.tutti.protocol.document.JobReport.State;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A job's process. It needs no agent while it runs, so the next agent watches it just as the one that has started it. */
final class Execution {
    private static final long LAUNCH_WITHIN = Duration.ofSeconds(30).toNanos();
    private static final long SLOWEST_POLL = 250;

    /**
     * Notes the exit code, and caps the output: past the limit on its file the first cat fails, and the second throws the
     * rest away. Only the command heeds SIGTERM, so its last words are kept. Its own words are never read as shell.
     */
    private static final String SHELL = """
            trap '' TERM
            tutti_job=$1 tutti_blocks=$2
            shift 2
            keep() {
              trap '' XFSZ
              ulimit -f "$tutti_blocks"
              command -p cat >>"$tutti_job/$1" 2>/dev/null || command -p cat >/dev/null
            }
            echo $$ >"$tutti_job/pid"
            { { (trap - TERM; exec "$@"); echo $? >"$tutti_job/exit"; } 2>&1 >&3 3>&- | keep stderr; } 3>&1 | keep stdout
            """;

    /**
     * What is noted before it starts.
     *
     * @param shared whether its owner gets the output
     * @param nanos by Linux's monotonic clock, which is the same for all processes of one boot
     */
    public record Start(JobOrder order, boolean shared, String boot, long nanos) {}

    private final Start start;
    private final JobFolder folder;
    private final JobTools tools;
    private volatile @Nullable Standing imposed;

    Execution(Start start, JobFolder folder, JobTools tools) {
        this.start = start;
        this.folder = folder;
        this.tools = tools;
    }

    /** Lays out the files, and returns the user to whom they then belong. It can be done again. */
    static Optional<User> prepare(JobOrder order, JobFolder folder, JobTools tools)
            throws IOException, InterruptedException, OperationFailedException {
        Disk.REAL.delete(folder.work());
        for (Path slip : folder.slips()) {
            Disk.REAL.delete(slip);
            Disk.REAL.write(slip, new byte[0]);
        }
        order.task().put().unpack(new ChunkStore(Disk.REAL, folder.inbox()), folder.work());
        return tools.users().moveIn(order.name().owner(), folder.node(), folder.slips());
    }

    void launch(Map<String, String> environment, Optional<User> user) throws OperationFailedException, IOException {
        Disk.REAL.delete(folder.inbox());
        // One block more than is kept shows that there was more.
        String blocks = Integer.toString(JobOutput.CAP / 512 + 1);
        List<String> words = new ArrayList<>(
                List.of("/bin/sh", "-c", SHELL, "tutti", folder.path().toString(), blocks));
        words.addAll(start.order().task().command());
        tools.launch(words, environment, folder.node(), user);
    }

    /** Safe to call from any thread. */
    void stop(Standing why) {
        imposed = why;
    }

    /** Blocks until nothing of it runs any more. An interrupt leaves it running. */
    Standing await(String boot) throws IOException, InterruptedException {
        if (!boot.equals(start.boot())) {
            return Objects.requireNonNullElse(
                    exit(), new Standing(State.UNKNOWN, "the gateway went down while it ran"));
        }
        Standing ending = look();
        for (long pause = 5; ending == null; pause = Math.min(pause + 5, SLOWEST_POLL)) {
            Thread.sleep(pause);
            ending = look();
        }
        try {
            tools.endAll(folder.node(), start.order().name().owner());
            return ending;
        } catch (IOException e) {
            return ending.noting(String.valueOf(e.getMessage()));
        }
    }

    /** Null while it is to go on. */
    private @Nullable Standing look() throws IOException {
        long elapsed = System.nanoTime() - start.nanos();
        Integer pid = JobFolder.numberIn(folder.pid());
        if (pid == null) {
            // It cannot be found, and so not be ended, until its shell runs.
            Path log = folder.node().log();
            return elapsed < LAUNCH_WITHIN
                    ? null
                    : new Standing(State.UNKNOWN, ("there is no sign of its start " + Spool.beginningOf(log)).strip());
        }
        boolean alive = isAlive(pid);
        Standing exit = exit();
        long timeout = start.order().task().timeout();
        if (exit != null) {
            return exit;
        } else if (!alive) {
            return new Standing(State.UNKNOWN, "it was killed together with the shell that notes its exit code");
        }
        return elapsed < TimeUnit.SECONDS.toNanos(timeout)
                ? imposed
                : new Standing(State.TIMED_OUT, "it was ended after " + timeout + " s; --max-time allows more");
    }

    private @Nullable Standing exit() {
        Integer code = JobFolder.numberIn(folder.exit());
        return code == null ? null : new Standing(code == 0 ? State.SUCCEEDED : State.FAILED, code, "");
    }

    /** Its id may be another process's by now. */
    private boolean isAlive(int pid) {
        try (InputStream words = Files.newInputStream(Path.of("/proc/" + pid + "/cmdline"))) {
            return new String(words.readNBytes(8192), UTF_8).contains(folder.path() + "\0");
        } catch (IOException gone) {
            return false;
        }
    }
}
