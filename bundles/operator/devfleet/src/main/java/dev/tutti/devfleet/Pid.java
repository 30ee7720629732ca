package dev.tutti.devfleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * One run of a process, told apart from any later one that gets its number.
 *
 * @param birth the boot and the clock tick in which it started; a change of the time of day alters neither
 */
public record Pid(long number, String birth) {
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration AFTER_KILL = Duration.ofSeconds(10);

    // Fields of /proc/PID/stat, counted from the one after the command's name.
    private static final int STATE = 0;
    private static final int SESSION = 3;
    private static final int THREADS = 17;
    private static final int START = 19;

    /** The living process with this number, if there is one. */
    static Optional<Pid> of(long number) {
        try {
            String[] stat = stat(number);
            // A process whose first thread has ended holds its files and ports until the last one has.
            if (stat[STATE].matches("[ZX]") && Integer.parseInt(stat[THREADS]) <= 1) {
                return Optional.empty();
            }
            String boot =
                    Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
            return Optional.of(new Pid(number, boot + "/" + stat[START]));
        } catch (IOException gone) {
            return Optional.empty();
        }
    }

    private static String[] stat(long number) throws IOException {
        String stat = new String(Files.readAllBytes(Path.of("/proc/" + number + "/stat")), UTF_8);
        if (!stat.contains(") ")) {
            throw new IOException("process " + number + " has ended");
        }
        return stat.substring(stat.lastIndexOf(") ") + 2).split(" ", -1);
    }

    boolean alive() {
        return of(number).equals(Optional.of(this));
    }

    /** The number of the process that began this one's session. */
    long sessionLeader() throws IOException {
        return Long.parseLong(stat(number)[SESSION]);
    }

    /** Asks the processes to end, and kills those that have not when the grace is over. */
    static void end(List<Pid> processes, Duration grace) throws IOException {
        if (!signal(processes, ProcessHandle::destroy, grace)
                && !signal(processes, ProcessHandle::destroyForcibly, AFTER_KILL)) {
            throw new IOException("could not end the processes "
                    + processes.stream().filter(Pid::alive).map(Pid::number).toList()
                    + ": end them as their owner, and try again");
        }
    }

    private static boolean signal(List<Pid> processes, Consumer<ProcessHandle> signal, Duration wait)
            throws IOException {
        for (Pid process : processes) {
            ProcessHandle.of(process.number).filter(handle -> process.alive()).ifPresent(signal);
        }
        return within(wait, () -> processes.stream().noneMatch(Pid::alive));
    }

    /** Polls, because nothing tells of a change in a process that is not a child. */
    static boolean within(Duration wait, BooleanSupplier condition) throws InterruptedIOException {
        long deadline = System.nanoTime() + wait.toNanos();
        try {
            while (!condition.getAsBoolean()) {
                if (System.nanoTime() - deadline > 0) {
                    return false;
                }
                Thread.sleep(POLL.toMillis());
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }
}
