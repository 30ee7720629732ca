package dev.tutti.server.audit;

import dev.tutti.client.session.BrokerLine;
import dev.tutti.client.session.Session;
import dev.tutti.governance.audit.Audit;
import dev.tutti.governance.audit.Query;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Fleet;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.server.Duties;
import dev.tutti.server.Site;
import dev.tutti.server.web.Refusal;
import dev.tutti.server.web.Request;
import dev.tutti.server.web.Response;
import dev.tutti.server.web.Web;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Keeps each segment that reaches the broker, and answers {@code GET /api/audit} from what it has. */
public final class Archivist implements Duties.Duty, Web.Handler {
    private static final int USUAL_LIMIT = 1_000;
    private static final int HIGHEST_LIMIT = 100_000;
    private static final long LOOK_EVERY = 60_000;

    private final Site site;
    private final Semaphore readers = new Semaphore(2);
    private @Nullable Session session;
    private volatile @Nullable Audit current;

    public Archivist(Site site) {
        this.site = site;
    }

    @Override
    public void round() throws IOException, InterruptedException {
        Session known = session;
        if (known != null
                && !known.keyring().fleet().equals(Fleet.readFrom(site.home().folder()))) {
            // By the old roots, all that a new partner's agents say would count as forged.
            known.close();
            known = null;
            session = null;
        }
        Session line = known != null ? known : dial();
        Audit audit = current;
        session = null;
        try {
            if (known == null || audit == null) {
                audit = new Audit(line, folder());
                audit.listen();
                current = audit;
            } else {
                Connection before = line.connection();
                line.await("news", LOOK_EVERY, () -> !Objects.equals(before, line.connection()));
                audit.exchange();
            }
            session = line;
        } finally {
            if (session == null) {
                current = null;
                line.close();
            }
        }
    }

    /** A session of its own, so that a backlog does not hold up the lookout. */
    private Session dial() throws IOException {
        Keyring keyring = site.home().keyringOf(site.organisation());
        var line = new Session(new BrokerLine(site.transport(), keyring), keyring, new SecureRandom(), null);
        line.bePatient();
        line.keepLogbookIn(Disk.REAL, folder());
        return line;
    }

    private Path folder() {
        return site.home().folderOf(site.organisation());
    }

    @Override
    public Response handle(Request request) throws IOException {
        Query query = queryIn(request);
        Audit audit = current;
        if (audit == null) {
            throw new Refusal(503, "the audit trail has not been read from the broker yet");
        } else if (!readers.tryAcquire()) {
            throw new Refusal(503, "the audit trail is being verified for others; try again");
        }
        try {
            return Response.json(audit.read(query).shape());
        } finally {
            readers.release();
        }
    }

    private Query queryIn(Request request) throws Refusal {
        String id = request.query("deployment");
        String since = request.query("since");
        try {
            return new Query(
                    id.isEmpty() ? null : DeploymentId.parse(id, site.organisation()),
                    since.isEmpty() ? Query.EVER : Query.timeOf(since),
                    request.number("limit", USUAL_LIMIT, HIGHEST_LIMIT));
        } catch (IllegalArgumentException e) {
            throw new Refusal(400, String.valueOf(e.getMessage()));
        }
    }
}
