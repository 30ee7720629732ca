package dev.tutti.agent.deployment;

import dev.tutti.agent.audit.Notebook;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.bid.Award;
import dev.tutti.planner.reconcile.Course;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Job;
import dev.tutti.planner.reconcile.Outcome;
import dev.tutti.planner.reconcile.Turn;
import dev.tutti.protocol.document.Event;
import dev.tutti.storage.Digests;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Objects;

/** Puts what happens to a deployment into the words of the audit trail. */
final class Witness {
    private final DeploymentId id;
    private final InstantSource clock;
    private final Notebook notebook;
    private Course course;

    Witness(DeploymentId id, InstantSource clock, Notebook notebook, Course course) {
        this.id = id;
        this.clock = clock;
        this.notebook = notebook;
        this.course = course;
    }

    void admitted(SignedHead head, String signer, Collection<String> approvers) {
        notebook.add(
                head.isEviction()
                        ? event("evict", head.rank(), "")
                        : event("accept", head.rank(), head.head().subgraph() == null ? "nothing to run" : "")
                                .with(Event.BY, signer)
                                .with(Event.APPROVERS, approvers)
                                .with(Event.COMMIT, head.head().commit()));
    }

    void decided(Turn turn) {
        Course before = course;
        course = Objects.requireNonNullElse(turn.progress().course(), before);
        Failure setback = course.setback();
        if (setback != null && (before.setback() == null || before.head() != course.head())) {
            notebook.add(event("roll-back", course.head(), setback.node()).with(Event.OPERATION, setback.operation()));
        }
        for (Job job : turn.jobs()) {
            if (!job.routine()) {
                notebook.add(run(job, course.head()));
            }
        }
        if (course.good() != before.good() && setback == null) {
            notebook.add(event("arrive", course.good(), ""));
        }
    }

    void finished(Job job, Outcome outcome) {
        if (job.routine()) {
            return;
        }
        Event end = run(job, course.head());
        notebook.add(
                outcome instanceof Outcome.Failed failed
                        ? end.with(Event.RESULT, "failed")
                                .with(Event.EXIT_CODE, Objects.toString(failed.exitCode(), ""))
                        : end.with(Event.RESULT, outcome instanceof Outcome.Succeeded ? "succeeded" : "cancelled"));
    }

    /** This instance has won a group, or no longer holds it. */
    void placed(String group, boolean holds, Award award) {
        notebook.add(event(holds ? "hold" : "release", course.head(), group)
                .with("coordinator", award.coordinator().name())
                .with("term", Long.toString(award.term())));
    }

    private Event run(Job job, long revision) {
        return event("run", revision, job.unit().name())
                .with(Event.OPERATION, job.step().title())
                .with(Event.RUN, Digests.of(job.unit().id()).substring(0, 12));
    }

    private Event event(String act, long revision, String subject) {
        return Event.of(clock.instant(), act, subject).in(id, revision);
    }
}
