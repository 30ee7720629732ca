package dev.tutti.cli;

import dev.tutti.cli.print.JobPrinter;
import dev.tutti.client.Operator;
import dev.tutti.client.job.Board;
import dev.tutti.client.job.Job;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.JobReport.State;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A command about jobs. */
abstract class JobAction extends Action {
    /** A higher one would wrap around, perhaps to 0. */
    private static final int HIGHEST_EXIT_CODE = 255;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Operator operator = dial()) {
            return on(new Board(
                    operator, tutti().home.folderOf(operator.organisation()).resolve("jobs")));
        }
    }

    /** Returns the exit code. */
    abstract int on(Board board) throws IOException, InterruptedException;

    JobPrinter printerFor(Job job, Predicate<Instance> wanted, boolean one, @Nullable Path into) {
        boolean alone = one
                || !job.order().instance().equals(Instance.ALL)
                || (job.isAtHome()
                        && job.parts().stream()
                                        .map(Job.Part::instance)
                                        .filter(wanted)
                                        .count()
                                == 1);
        return new JobPrinter(
                job, terminal(), tutti().json, !alone, into != null ? into : Path.of("job-" + job.name()));
    }

    /** Those that are offline, and have not started it, count only with {@code all}. */
    static List<Job.Part> counted(List<Job.Part> parts, boolean all) {
        return parts.stream()
                .filter(part -> all
                        || part.online()
                        || part.state().isUnderWay()
                        || (part.confirmed() && part.state().isFinal()))
                .toList();
    }

    /** The command's own if there is just one, unless scripts would take that for one of Tutti's. */
    int exitCodeFor(State state, List<Job.Part> parts) {
        if (state == State.SKIPPED) {
            terminal().note("tutti: no instance has taken part; `tutti agents FILTER` shows which match a selector");
        }
        List<Job.Part> taking =
                parts.stream().filter(part -> part.state().takesPart()).toList();
        Integer own = taking.size() == 1 ? taking.get(0).report().standing().exitCode() : null;
        if (state == State.FAILED && own != null && own > Tutti.TIMED_OUT && own <= HIGHEST_EXIT_CODE) {
            return own;
        }
        return state == State.SUCCEEDED ? Tutti.DONE : Tutti.FAILED;
    }
}
