package dev.tutti.cli;

import dev.tutti.cli.print.JobPrinter;
import dev.tutti.cli.print.JobText;
import dev.tutti.client.RefusedException;
import dev.tutti.client.consent.Review;
import dev.tutti.client.job.Approval;
import dev.tutti.client.job.Board;
import dev.tutti.client.job.Job;
import dev.tutti.client.job.Listening;
import dev.tutti.client.job.Submission;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.JobReport.State;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "job",
        description = "Leave a command for an agent's instances to run once, also those that are offline now.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExample:%n  tutti job submit store --put check.sh --get report.txt -- sh check.sh",
        subcommands = {
            JobCommand.Submit.class,
            JobCommand.Show.class,
            JobCommand.Status.class,
            JobCommand.Output.class,
            JobCommand.Resend.class,
            JobCommand.Cancel.class,
            JobCommand.Clean.class,
            JobCommand.Approve.class,
            JobCommand.Reject.class
        })
final class JobCommand {
    private static final String ID = "The job; another organisation's is ID@ORG.";

    private JobCommand() {}

    private abstract static class OnOne extends JobAction {
        @Parameters(index = "0", paramLabel = "ID", description = ID)
        String id;

        int told(Job job, String what) throws IOException {
            return told(job.name(), what);
        }

        int told(String name, String what) throws IOException {
            return print(() -> Shapes.object("id", name), () -> List.of(name + " is " + what + "."));
        }
    }

    @Command(
            name = "submit",
            description = "Submit a job, and print its id.",
            customSynopsis = "tutti job submit [OPTIONS] AGENT -- COMMAND...",
            footer = "  tutti job submit store --expires 7d --put check.sh --get report.txt -- sh check.sh")
    static final class Submit extends JobAction {
        @Mixin
        JobOptions options = new JobOptions();

        @Override
        int on(Board board) throws IOException, InterruptedException {
            Job job = options.submission(Duration.ofDays(1)).to(board, false, () -> false);
            return print(() -> JobText.summaryOf(job), () -> List.of(job.name()));
        }
    }

    @Command(
            name = "list",
            description = "List your organisation's jobs, and those of others on its agents.",
            footer = "  tutti job list")
    static class Show extends JobAction {
        @Override
        int on(Board board) throws IOException, InterruptedException {
            List<Job> jobs = board.jobs();
            List<String> lost = board.lost();
            if (!lost.isEmpty()) {
                terminal()
                        .note(
                                "warning: the broker no longer has " + String.join(", ", lost)
                                        + ". If it has lost its store, `tutti job resend ID` puts one back; `tutti job clean ID` forgets one.");
            }
            return print(() -> jobs.stream().map(JobText::summaryOf).toList(), () -> JobText.list(jobs));
        }
    }

    @Command(
            name = "status",
            description = "Show how a job stands on each instance.",
            footer = "  tutti job status 3f9c01ab42")
    static final class Status extends Show {
        @Parameters(index = "0", arity = "0..1", paramLabel = "ID", description = ID + " Default: list them all.")
        @Nullable
        String id;

        @Override
        int on(Board board) throws IOException, InterruptedException {
            if (id == null) {
                return super.on(board);
            }
            Job job = board.job(id);
            List<Job.Part> parts = job.parts();
            return print(
                    () -> JobText.shapeOf(
                            job,
                            job.stateOf(parts),
                            parts.stream().map(JobText::shapeOf).toList()),
                    () -> JobText.status(job));
        }
    }

    @Command(
            name = "output",
            description = "Print what a job has written so far, and fetch the files that it has sent back.",
            footer = "  tutti job output 3f9c01ab42 --follow --into reports")
    static final class Output extends OnOne {
        @Option(
                names = {"-f", "--follow"},
                description = "Go on until it has ended everywhere, and exit as `tutti run` would.")
        boolean follow;

        @Option(names = "--into", paramLabel = "DIR", description = "Where files go, by instance. Default: job-ID.")
        @Nullable
        Path into;

        @Option(names = "--instance", paramLabel = "INSTANCE", description = "Only this one, such as store/2.")
        @Nullable
        String instance;

        @Override
        int on(Board board) throws IOException, InterruptedException {
            Job job = board.job(id);
            Predicate<Instance> wanted = each -> instance == null
                    || List.of(each.name(), each.address().name() + "/" + each.name(), each.toString())
                            .contains(instance);
            if (instance != null && job.parts().stream().map(Job.Part::instance).noneMatch(wanted)) {
                throw new RefusedException(
                        "the job has no instance " + instance + "; `tutti job status " + id + "` lists them");
            }
            JobPrinter printer = printerFor(job, wanted, instance != null, into);
            var listening = new Listening(job, wanted, printer);
            if (follow) {
                listening.follow(true, printer::isUnheard);
            } else {
                listening.catchUp();
            }
            State state = job.stateOf(listening.parts());
            printer.finish(listening.parts(), state);
            return printer.hasLostFiles() ? Tutti.FAILED : follow ? exitCodeFor(state, listening.parts()) : Tutti.DONE;
        }
    }

    @Command(
            name = "resend",
            description = "Put a job back on a broker that has lost it, from the machine that submitted it.",
            footer = "  tutti job resend 3f9c01ab42")
    static final class Resend extends OnOne {
        @Override
        int on(Board board) throws IOException, InterruptedException {
            return told(Submission.resend(board, id), "back on the broker");
        }
    }

    @Command(
            name = "cancel",
            description = "End a job where it runs, and keep it from starting anywhere else.",
            footer = "  tutti job cancel 3f9c01ab42")
    static final class Cancel extends OnOne {
        @Override
        int on(Board board) throws IOException, InterruptedException {
            Job job = board.job(id);
            job.cancel();
            return told(job, "cancelled; `tutti job status " + job.name() + "` shows which instances have heard");
        }
    }

    @Command(
            name = "clean",
            description =
                    "Remove an ended or cancelled job, with its output and files, from the broker and the gateways.",
            footer = "  tutti job clean 3f9c01ab42")
    static final class Clean extends OnOne {
        @Override
        int on(Board board) throws IOException, InterruptedException {
            if (board.forgetLost(id)) {
                return told(id, "forgotten");
            }
            Job job = board.job(id);
            job.clean();
            return told(job, "cleaned away");
        }
    }

    @Command(
            name = "approve",
            description = "Show a job's command and files, and sign exactly those.",
            footer = "  tutti job approve 3f9c01ab42@acme")
    static final class Approve extends OnOne {
        @Mixin
        Signing signing = new Signing();

        @Option(
                names = "--digest",
                paramLabel = "HEX",
                description = "Refuse unless its digest begins so, as an earlier look showed it.")
        String digest = "";

        @Override
        int on(Board board) throws IOException, InterruptedException {
            Approval approval = Approval.of(board, id);
            Job job = approval.job();
            String actual = job.order().digest();
            if (!actual.startsWith(digest)) {
                throw new RefusedException("the job is not the one that you have named; look at it again");
            }
            List<Demand> demands = approval.check();
            List<Review.FileChange> files = approval.files();
            print(() -> JobText.reviewShapeOf(job, files), () -> JobText.review(job, files));
            signing.confirm(terminal(), List.of(actual));
            approval.approve();
            String missing = approval.missingBesides(demands);
            if (!missing.isEmpty()) {
                terminal().note("The policies also ask for " + missing + ", which yours is not.");
            }
            terminal().note("Approved for " + job.order().agent() + ".");
            return Tutti.DONE;
        }
    }

    @Command(
            name = "reject",
            description = "Turn down a job for one of your agents, and end it where it runs.",
            footer = "  tutti job reject 3f9c01ab42@acme --reason 'not in opening hours'")
    static final class Reject extends OnOne {
        @Option(names = "--reason", paramLabel = "TEXT", description = "Shown to the job's owner.")
        String reason = "";

        @Override
        int on(Board board) throws IOException, InterruptedException {
            Approval approval = Approval.of(board, id);
            approval.reject(reason);
            return told(approval.job(), "rejected");
        }
    }
}
