package dev.tutti.client.deployment;

import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Session;
import dev.tutti.identity.DeploymentId;
import dev.tutti.protocol.content.Content;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A deployment's newest record, from this machine or the broker, and the upkeep of this machine's copy. */
record Chronicle(DeploymentId id, Session session, Archive archive, Watch watch) {

    History history() throws RefusedException {
        History history = watch.newest();
        if (history == null) {
            String why = session.lastDrop().isEmpty() ? "`tutti status` lists them" : session.lastDrop();
            throw new RefusedException("there is no deployment '" + id.id() + "'; " + why);
        }
        return history;
    }

    Details details(History history) throws IOException, InterruptedException {
        return archive.details(history, history.current());
    }

    void discardDrafts() throws IOException, InterruptedException {
        Closeable lock = archive.lock();
        try (lock) {
            List<Content> used = new ArrayList<>();
            for (History history : new History[] {archive.history(), watch.newest()}) {
                if (history != null) {
                    used.addAll(history.contents());
                    used.addAll(
                            archive.isAtHand(history.current().details())
                                    ? details(history).subgraphs()
                                    : List.of());
                }
            }
            archive.chunks().keepOnly(used);
        }
    }

    void keep() throws IOException, InterruptedException {
        Closeable lock = archive.lock();
        try (lock) {
            session.sync();
            watch.know(archive.history());
            History history = history();
            archive.fetch(history.salt(), history.current().contents());
            archive.save(history, details(history));
            archive.fetch(history.salt(), history.contents());
        }
    }
}
