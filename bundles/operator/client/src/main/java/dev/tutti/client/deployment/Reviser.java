package dev.tutti.client.deployment;

import dev.tutti.client.RefusedException;
import dev.tutti.client.policy.Gate;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.client.sites.Handout;
import dev.tutti.identity.DeploymentId;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** The one way to a new revision: it surveys the fleet, drafts, asks, records and publishes. */
final class Reviser {
    static final Duration ROLL_CALL_PATIENCE = Duration.ofSeconds(5);

    /** Milliseconds by which an agent's reports may follow its presence. */
    private static final long REPORTS_WITHIN = 1_000;

    interface Drafting {
        Proposal draft(Drafter drafter, Details before) throws IOException, InterruptedException, InvalidModelException;
    }

    private final DeploymentId id;
    private final Session session;
    private final Archive archive;
    private final Watch watch;
    private final Assessor assessor;
    private final Stages stages;
    private final Publisher publisher;
    private final Roster roster;
    private final Neighbours neighbours;
    private final Doubts doubts;
    private final Gate gate;

    Reviser(
            Chronicle chronicle,
            Assessor assessor,
            Stages stages,
            Publisher publisher,
            Roster roster,
            Neighbours neighbours,
            Doubts doubts,
            Gate gate) {
        id = chronicle.id();
        session = chronicle.session();
        archive = chronicle.archive();
        watch = chronicle.watch();
        this.assessor = assessor;
        this.stages = stages;
        this.publisher = publisher;
        this.roster = roster;
        this.neighbours = neighbours;
        this.doubts = doubts;
        this.gate = gate;
    }

    Proposal revise(Deployment.Decision decision, Drafting drafting)
            throws IOException, InterruptedException, InvalidModelException {
        watch.watchHeads();
        session.logbook().listen();
        Closeable lock = archive.lock();
        try (lock) {
            Survey survey = survey();
            Proposal proposal = draft(drafting, survey);
            if (!survey.isConclusive(proposal)) {
                survey = awaitAgents(survey, proposal);
                proposal = draft(drafting, survey);
                survey.checkHeard(proposal);
            }
            History history = survey.history();
            Details before = survey.before();
            Map<String, Set<String>> stock = history == null ? Map.of() : publisher.stockOf(history, before);
            neighbours.checkUnused(id.id(), before.ledger(), proposal.details().ledger());
            if (decision.approves(proposal)) {
                proposal.checkAllowed();
                if (!session.keyring().identity().mayDeploy(id)) {
                    throw new RefusedException("the credentials of " + session.self() + " do not allow deploying "
                            + id.id() + (id.holdsSettings() ? ", which needs the role admin" : ""));
                }
                if (proposal.isNew() && !before.devices().models().isEmpty()) {
                    checkNothingCameBefore(proposal);
                }
                // The last revision may not have been followed to its end, where this is done. No later one lists them.
                publisher.clear(proposal.history(), before.garbage(), stock);
                session.logbook().catchUp();
                session.logbook().write(proposal.events(id, session.line().date()));
                Handout former = archive.handout(history);
                archive.save(proposal.history(), proposal.details());
                watch.know(proposal.history());
                session.sync();
                publisher.publish(proposal.history(), proposal.details(), stock, former);
                stages.begin(proposal);
                session.logbook().send();
            }
            return proposal;
        }
    }

    /** Overrides are carried from one revision to the next, so one that came while this was drafted would be undone. */
    private void checkNothingCameBefore(Proposal proposal) throws IOException, InterruptedException {
        watch.catchUp();
        History newest = watch.newest();
        if (newest != null && newest.rank() != proposal.history().parentRank()) {
            History.Entry other = newest.current();
            throw new OvertakenException(
                    "nothing was changed: %s has made revision %d meanwhile (%s); run this again"
                            .formatted(other.author(), other.revision().number(), other.summary()),
                    true);
        }
    }

    private Survey survey() throws IOException, InterruptedException {
        session.sync();
        if (session.keyring().isBehind()) {
            throw new RefusedException(
                    session.self()
                            + " lacks the operators' newest key, and so cannot read what agents report; an admin mends that with `tutti org publish`");
        }
        watch.know(archive.history());
        History history = watch.newest();
        return new Survey(
                id,
                roster,
                watch,
                doubts,
                history,
                history == null ? Details.NONE : archive.details(history, history.current()));
    }

    private Proposal draft(Drafting drafting, Survey survey)
            throws IOException, InterruptedException, InvalidModelException {
        return drafting.draft(
                new Drafter(
                        session,
                        id,
                        archive,
                        survey,
                        assessor.upToDate(survey.history()),
                        stages.stateOf(survey.history()),
                        gate),
                survey.before());
    }

    /** They may be on their way back to a broker that has just been replaced. */
    private Survey awaitAgents(Survey survey, Proposal proposal) throws IOException, InterruptedException {
        if (session.await(
                "the agents",
                ROLL_CALL_PATIENCE.toMillis(),
                () -> survey.unheard(proposal).isEmpty())) {
            session.await("the agents", REPORTS_WITHIN, () -> false);
        }
        return survey();
    }
}
