package dev.tutti.client.deployment;

import dev.tutti.client.model.AgentNames;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.planner.split.Change;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/** Does for a deployment that nobody follows what a {@link Follower} would, a little at a time, and keeps its record. */
public final class Upkeep {
    private final Deployment deployment;
    private final Session session;
    private final Roster roster;
    private final Archive archive;
    private final Watch watch;
    private final Publisher publisher;
    private final Doubts doubts;

    private long versionSeen = -1;
    private long rankSeen;
    private long rankKept;
    private long rankTidied;
    private List<Object> lineupSeen = List.of();
    private boolean rolling;

    Upkeep(
            Deployment deployment,
            Session session,
            Roster roster,
            Archive archive,
            Watch watch,
            Publisher publisher,
            Doubts doubts) {
        this.deployment = deployment;
        this.session = session;
        this.roster = roster;
        this.archive = archive;
        this.watch = watch;
        this.publisher = publisher;
        this.doubts = doubts;
        watch.watchHeads();
    }

    /** Costs nothing unless there is news or a rollout. A new revision is left alone for a round, since its author is still sending it. */
    public void round() throws IOException, InterruptedException {
        session.sync();
        History history = watch.newest();
        if (history == null || (versionSeen == deployment.version() && !rolling)) {
            return;
        } else if (rankSeen != history.rank()) {
            rankSeen = history.rank();
            return;
        }
        long version = deployment.version();
        if (rankKept != history.rank()) {
            withdrawIfLost(history);
            deployment.keepRecord();
            rankKept = history.rank();
        }
        Closeable lock = archive.lock();
        try (lock) {
            watch.know(archive.history());
            if (Objects.equals(history, watch.newest())) {
                mend(history, deployment.details(history));
                versionSeen = version;
            }
        }
    }

    /**
     * Makes a revision for the agents that have been enrolled since the last, if a pattern covers them. It waits until
     * that one has succeeded, so that it spreads nothing that fails, and runs nothing again.
     *
     * @return the agents that it has taken in
     */
    public List<String> takeInNewcomers() throws IOException, InterruptedException, InvalidModelException {
        History history = watch.newest();
        Directories directories = session.keyring().directories();
        if (history == null
                || history.rank() != rankTidied
                || lineupSeen.equals(List.of(history.rank(), directories))) {
            return List.of();
        }
        Details details = deployment.details(history);
        boolean due = new Lineup(
                        details,
                        details.ledger(),
                        new AgentNames(deployment.id().owner(), directories),
                        history.current().sheets().keySet())
                .hasNewcomers();
        if (due && !deployment.assess(history, Audience.USUAL).succeeded()) {
            return List.of();
        }
        lineupSeen = List.of(history.rank(), directories);
        Proposal proposal = due ? deployment.extend(history) : null;
        return proposal == null
                        || proposal.history().rank() != deployment.history().rank()
                ? List.of()
                : proposal.changes().stream()
                        .filter(change -> change.action() == Change.Action.ADDED)
                        .map(Change::agent)
                        .distinct()
                        .toList();
    }

    private void withdrawIfLost(History newest) throws IOException, InterruptedException {
        History own = archive.history();
        if (own != null
                && !publisher.isOnlooker()
                && own.current().revision().number()
                        == newest.current().revision().number()
                && own.rank() < newest.rank()) {
            publisher.withdraw(own, deployment.details(own), newest, deployment.details(newest));
        }
    }

    private void mend(History history, Details details) throws IOException, InterruptedException {
        // New instances would take up a revision that the others have left behind.
        if (publisher.isOnlooker()
                || !new Survey(deployment.id(), roster, watch, doubts, history, details)
                        .lostRecord()
                        .isEmpty()) {
            rolling = false;
            return;
        }
        publisher.publish(history, details);
        publisher.answerWants(history, details);
        rolling = deployment.stages().step(history);
        if (rankTidied != history.rank()
                && deployment.assess(history, Audience.USUAL).succeeded()
                && Objects.equals(history, watch.newest())) {
            publisher.clear(history, details.garbage(), publisher.stockOf(history, details));
            rankTidied = history.rank();
        }
    }
}
