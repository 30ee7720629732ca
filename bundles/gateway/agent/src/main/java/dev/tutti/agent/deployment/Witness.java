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
import java.util.HashMap;
import java.util.Map;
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
                notebook.add(run(job, new HashMap<>()));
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
        Map<String, String> facts = new HashMap<>();
        facts.put(
                Event.RESULT,
                outcome instanceof Outcome.Succeeded
                        ? "succeeded"
                        : outcome instanceof Outcome.Failed ? "failed" : "cancelled");
        if (outcome instanceof Outcome.Failed failed && failed.exitCode() != null) {
            facts.put(Event.EXIT_CODE, failed.exitCode().toString());
        }
        notebook.add(run(job, facts));
    }

    /** This instance has won a group, or no longer holds it. */
    void placed(String group, boolean holds, Award award) {
        notebook.add(event(holds ? "hold" : "release", course.head(), group)
                .with("coordinator", award.coordinator().name())
                .with("term", Long.toString(award.term())));
    }

    /** Made in one go, since there are two for each operation. It adds to the facts. */
    private Event run(Job job, Map<String, String> facts) {
        facts.put(Event.OPERATION, job.step().title());
        facts.put(Event.RUN, Digests.of(job.unit().id()).substring(0, 12));
        return new Event(
                clock.millis(), "run", id.toString(), course.head(), job.unit().name(), facts);
    }

    private Event event(String act, long revision, String subject) {
        return Event.of(clock.instant(), act, subject).in(id, revision);
    }
}
