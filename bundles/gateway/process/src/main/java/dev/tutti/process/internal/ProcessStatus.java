package dev.tutti.process.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * What /proc says about one process.
 *
 * @param started clock ticks since the boot, which tell apart two processes that had the same id
 * @param running false for a zombie, which stays for ever where pid 1 does not reap
 */
record ProcessStatus(long pid, long group, long session, long started, boolean running) {
    // Fields of /proc/PID/stat, counted from the one after the program's name.
    private static final int STATE = 0;
    private static final int GROUP = 2;
    private static final int SESSION = 3;
    private static final int THREADS = 17;
    private static final int STARTED = 19;

    private static final int EXEC_MILLIS = 50;

    static Optional<ProcessStatus> of(long pid) {
        return read(pid, "stat").map(bytes -> parse(pid, new String(bytes, ISO_8859_1)));
    }

    static Stream<ProcessStatus> allRunning() {
        return Stream.of(requireNonNull(new File("/proc").list()))
                .filter(name -> Character.isDigit(name.charAt(0)))
                .flatMap(name -> of(Long.parseLong(name)).stream())
                .filter(ProcessStatus::running);
    }

    /** By its real uid. The owner of its files in /proc is root for any process that asks not to be dumped. */
    boolean belongsTo(IntPredicate users) {
        return read(pid, "status").stream()
                .flatMap(bytes -> Stream.of(new String(bytes, ISO_8859_1).split("\n", -1)))
                .filter(line -> line.startsWith("Uid:"))
                .anyMatch(line -> users.test(Integer.parseUnsignedInt(line.split("\t", -1)[1])));
    }

    boolean wasStartedWith(String variable) {
        return read(pid, "environ")
                .or(this::environmentAfterExec)
                .filter(bytes -> ("\0" + new String(bytes, UTF_8)).contains("\0" + variable + "\0"))
                .isPresent();
    }

    /** In the middle of an exec a process shows no environment, and no command line. Kernel threads have no session. */
    private Optional<byte[]> environmentAfterExec() {
        for (int waited = 0; session != 0 && waited < EXEC_MILLIS && isExecuting(); waited++) {
            LockSupport.parkNanos(1_000_000);
        }
        return read(pid, "environ");
    }

    private boolean isExecuting() {
        return read(pid, "cmdline").isEmpty()
                && of(pid).filter(ProcessStatus::running).isPresent();
    }

    private static ProcessStatus parse(long pid, String line) {
        String[] fields = line.substring(line.lastIndexOf(')') + 2).split(" ", STARTED + 2);
        // The main thread turns into a zombie while the others may still hold files and ports.
        boolean running = !"ZX".contains(fields[STATE]) || Integer.parseInt(fields[THREADS]) > 1;
        return new ProcessStatus(
                pid,
                Long.parseLong(fields[GROUP]),
                Long.parseLong(fields[SESSION]),
                Long.parseLong(fields[STARTED]),
                running);
    }

    private static Optional<byte[]> read(long pid, String file) {
        try {
            return Optional.of(Files.readAllBytes(Path.of("/proc/" + pid + "/" + file)))
                    .filter(bytes -> bytes.length > 0);
        } catch (IOException goneOrNotOurs) {
            return Optional.empty();
        }
    }
}
