package dev.tutti.client.deployment;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Revision;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the broker says of one deployment: its records, the heads that agents can find, and their reports. */
final class Watch {
    private final Session session;
    private final DeploymentId id;
    private final Roster roster;
    private final Map<Topic, Long> published = new LinkedHashMap<>();
    private @Nullable Accounts accounts;
    private @Nullable History newest;
    private long version;

    Watch(Session session, Roster roster, DeploymentId id) {
        this.session = session;
        this.roster = roster;
        this.id = id;
        session.read(Topic.Kind.RECORD, id, this::readRecord);

        session.read(Topic.Kind.HEAD, id, (topic, message) -> notePublished(topic));
        session.onConnect(() -> {
            published.clear();
            version++;
        });
        session.subscribe(records());
    }

    /** Those who need the record alone are spared them. */
    void watchReports() {
        accounts = accounts != null ? accounts : new Accounts(session, roster, id);
    }

    private String records() {
        Address operators = session.self().address();
        return Topic.filter(operators, Instance.ALL, operators, Topic.Kind.RECORD, id + "/#");
    }

    /** Takes a round trip, after which each record is known that the broker had. */
    void catchUp() throws IOException, InterruptedException {
        session.readBack(records());
    }

    /** Only those who may have to publish need to know. */
    void watchHeads() {
        session.subscribe(Topic.filterOfSent(session.self().address(), Topic.Kind.HEAD, id + "/#"));
    }

    private void readRecord(Topic topic, Message message) throws IOException {
        if (newest == null || Revision.ofKey(topic.key()).rank() > newest.rank()) {
            Letter record = session.keyring().open(message);
            if (!record.signer().mayDeploy(id)) {
                throw new IOException(record.signer().name() + " may not deploy that");
            }
            know(record.read(History.class));
        }
        notePublished(topic);
    }

    void know(@Nullable History history) {
        if (history != null && (newest == null || history.rank() > newest.rank())) {
            newest = history;
            version++;
        }
    }

    void notePublished(Topic topic) {
        if (topic.subject().equals(id.toString())
                && topic.from().address().equals(session.self().address())
                && published.put(topic, Revision.ofKey(topic.key()).rank()) == null) {
            version++;
        }
    }

    /** The heads and records on the broker, with the rank of each. */
    Map<Topic, Long> published() {
        return published;
    }

    @Nullable
    History newest() {
        return newest;
    }

    Map<Instance, Account> accounts() {
        return requireNonNull(accounts).all();
    }

    /** Changes whenever anything here does. */
    long version() {
        return version + (accounts == null ? 0 : accounts.version());
    }
}
