package dev.tutti.cli;

import dev.tutti.cli.print.JobPrinter;
import dev.tutti.client.Operator;
import dev.tutti.client.job.Board;
import dev.tutti.client.job.Job;
import dev.tutti.client.job.Listening;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.protocol.document.JobReport.State;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = "Run a command once on an agent's instances, and show their output. Ctrl-C cancels it.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:it has succeeded on each instance that took part",
            "1:it has not",
            "2, 3:wrong usage; --timeout ran out",
            "4-255:the command's own, if just one instance took part"
        },
        customSynopsis = "tutti run [OPTIONS] AGENT -- COMMAND...",
        footer = "  tutti run store --selector '(site=berlin)' -- df -h /")
final class RunCommand extends JobAction {
    private static final Duration EXPIRY = Duration.ofMinutes(10);

    /** Longer than a gateway gives a command that ignores SIGTERM. */
    private static final Duration WIND_DOWN = Duration.ofSeconds(15);

    private static final Duration TIDY_UP = Duration.ofSeconds(10);

    @Mixin
    JobOptions options = new JobOptions();

    @Option(names = "--into", paramLabel = "DIR", description = "Where files go, by instance. Default: job-ID.")
    @Nullable
    Path into;

    @Option(names = "--require-all", description = "Also wait for the instances that are offline, until it expires.")
    boolean all;

    private final long begun = System.nanoTime();
    private volatile boolean interrupted;
    private volatile @Nullable String uncancelled;

    /** It keeps the time itself, since it needs the broker once more to cancel what has run out of it. */
    @Override
    Operator dial() throws IOException {
        Duration timeout = tutti().timeout;
        return Operator.dial(
                tutti().home,
                tutti().as,
                new PahoTransport(),
                timeout == null ? null : timeout.plus(WIND_DOWN).plus(TIDY_UP));
    }

    @Override
    int on(Board board) throws IOException, InterruptedException {
        var over = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> holdExitUntil(over)));
        try {
            Job job = options.submission(EXPIRY).to(board, !all, () -> interrupted);
            uncancelled = job.name();
            return follow(job);
        } finally {
            over.countDown();
        }
    }

    private int follow(Job job) throws IOException, InterruptedException {
        JobPrinter printer = printerFor(job, any -> true, false, into);
        var listening = new Listening(job, any -> true, printer);
        boolean ended = listening.follow(all, () -> interrupted || printer.isUnheard() || isLate());
        if (!ended) {
            terminal().note(isLate() ? "tutti: the time is up; cancelling the job" : "Cancelling the job.");
            job.cancel();
            uncancelled = null;
            long until = System.nanoTime() + WIND_DOWN.toNanos();
            listening.follow(false, () -> System.nanoTime() - until > 0);
        }
        uncancelled = null;
        List<Job.Part> counted = counted(listening.parts(), all);
        State state = job.stateOf(counted);
        printer.finish(listening.parts(), state);
        if (printer.hasLostFiles()) {
            terminal().note("The job is kept; `tutti job output " + job.name() + " --into DIR` fetches its files.");
            return Tutti.FAILED;
        }
        job.withdraw();
        return ended ? exitCodeFor(state, counted) : isLate() ? Tutti.TIMED_OUT : Tutti.FAILED;
    }

    private boolean isLate() {
        Duration timeout = tutti().timeout;
        return timeout != null && System.nanoTime() - begun > timeout.toNanos();
    }

    private void holdExitUntil(CountDownLatch over) {
        interrupted = true;
        try {
            over.await(WIND_DOWN.plus(TIDY_UP).toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (uncancelled != null) {
            terminal().note("tutti: the job may still be running; `tutti job cancel " + uncancelled + "` ends it");
        }
    }
}
