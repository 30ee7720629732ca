package dev.tutti.process.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * A command and all that it has started. This is wider than its process group, which programs such as {@code timeout}
 * leave.
 *
 * @param id the pid of the command, which leads the session
 * @param started when the leader started, or -1 if it was gone before anyone looked
 */
record Session(long id, long started, String boot) {
    private static final Duration GRACE = Duration.ofSeconds(10);
    private static final Duration KILL_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration POLL = Duration.ofMillis(20);
    private static final String THIS_BOOT = bootId();

    static Session ledBy(long pid) {
        return new Session(
                pid, ProcessStatus.of(pid).map(ProcessStatus::started).orElse(-1L), THIS_BOOT);
    }

    /** Finds a session by a variable that only its command was given. */
    static Optional<Session> marked(String variable) {
        return ProcessStatus.allRunning()
                .filter(process -> process.wasStartedWith(variable))
                // Without its leader, a session cannot be told from the one that the agent itself was started in.
                .filter(process -> process.pid() == process.session())
                .min(Comparator.comparingLong(ProcessStatus::started).thenComparingLong(ProcessStatus::pid))
                .map(leader -> ledBy(leader.pid()));
    }

    /** The sessions that have a process of these users with all these variables, but never the agent's own. */
    static List<Session> allWith(Map<String, String> variables, IntPredicate users) {
        long own = ProcessStatus.of(ProcessHandle.current().pid()).orElseThrow().session();
        return ProcessStatus.allRunning()
                .filter(process -> process.session() != own)
                .filter(process -> variables.entrySet().stream()
                        .allMatch(each -> process.wasStartedWith(each.getKey() + "=" + each.getValue())))
                .filter(process -> process.belongsTo(users))
                .map(ProcessStatus::session)
                .distinct()
                .map(Session::ledBy)
                .toList();
    }

    boolean isLeaderRunning() {
        return leader().filter(ProcessStatus::running).isPresent();
    }

    /** Whether the id still means this session. Once the leader is gone, only the variable can tell. */
    boolean isStill(String variable) {
        return boot.equals(THIS_BOOT)
                && (leader().isPresent() || members().stream().anyMatch(member -> member.wasStartedWith(variable)));
    }

    /** Asks every member to end, and kills those that outstay the grace period. An interrupt does not hurry it. */
    void end() throws IOException {
        List<ProcessStatus> members = members();
        if (members.isEmpty()) {
            return;
        }
        terminate(members);
        if (!awaitEmpty(GRACE, member -> {}) && !awaitEmpty(KILL_TIMEOUT, ProcessHandle::destroyForcibly)) {
            throw new IOException("process " + id + " or one of its children does not end, even when killed");
        }
    }

    private Optional<ProcessStatus> leader() {
        return ProcessStatus.of(id).filter(process -> process.started() == started);
    }

    private List<ProcessStatus> members() {
        if (ProcessStatus.of(id).filter(process -> process.started() != started).isPresent()) {
            // Linux hands out an id again only when no session has it.
            return List.of();
        }
        return ProcessStatus.allRunning()
                .filter(process -> process.session() == id || process.pid() == id)
                .toList();
    }

    /** Java cannot signal a group, and one process at a time would miss a child that is forked meanwhile. */
    private void terminate(List<ProcessStatus> members) {
        // A stopped process acts on SIGTERM only once it is continued.
        List<String> command =
                new ArrayList<>(List.of("sh", "-c", "kill -s TERM -- \"$@\"; kill -s CONT -- \"$@\"", "sh"));
        members.stream()
                // Until setsid has done its work, the leader is in the agent's own group.
                .map(member -> member.session() == id ? "-" + member.group() : String.valueOf(member.pid()))
                .distinct()
                .forEach(command::add);
        try {
            new ProcessBuilder(command)
                    .redirectError(Redirect.DISCARD)
                    .start()
                    .onExit()
                    .join();
        } catch (IOException cannotFork) {
            members.forEach(member -> ProcessHandle.of(member.pid()).ifPresent(ProcessHandle::destroy));
        }
    }

    private boolean awaitEmpty(Duration timeout, Consumer<ProcessHandle> meanwhile) {
        long start = System.nanoTime();
        boolean interrupted = false;
        List<ProcessStatus> left = members();
        while (!left.isEmpty() && System.nanoTime() - start < timeout.toNanos()) {
            left.forEach(member -> ProcessHandle.of(member.pid()).ifPresent(meanwhile));
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(POLL.toNanos());
            left = members();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return left.isEmpty();
    }

    private static String bootId() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
