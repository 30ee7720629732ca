package dev.tutti.client.deployment;

import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import java.io.Closeable;
import java.io.IOException;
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

    /** Costs nothing unless there is news. A new revision is left alone for a round, since its author is still sending it. */
    public void round() throws IOException, InterruptedException {
        session.sync();
        History history = watch.newest();
        if (history == null || versionSeen == watch.version()) {
            return;
        } else if (rankSeen != history.rank()) {
            rankSeen = history.rank();
            return;
        }
        long version = watch.version();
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
            return;
        }
        publisher.publish(history, details);
        publisher.answerWants(history, details);
        if (rankTidied != history.rank()
                && deployment.assess(history, Audience.USUAL).succeeded()
                && Objects.equals(history, watch.newest())) {
            publisher.clear(history, details.garbage(), publisher.stockOf(history, details));
            rankTidied = history.rank();
        }
    }
}
