package dev.tutti.client.deployment;

import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.ReportReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** What instances report of one deployment to these operators. */
final class Accounts {
    private final Map<Instance, ReportReader> readers = new HashMap<>();
    private final Map<Instance, Account> byInstance = new HashMap<>();
    private long version;

    Accounts(Session session, Roster roster, DeploymentId id) {
        session.readLetters(
                Topic.Kind.REPORT, id, topic -> topic.from().address().isAgent(), letter -> read(letter, roster));
        session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.REPORT, id + "/#"));
    }

    private void read(Letter letter, Roster roster) throws IOException {
        Instance from = letter.topic().from();
        ReportReader.Whole whole =
                readers.computeIfAbsent(from, any -> new ReportReader()).read(letter);
        if (whole != null) {
            byInstance.put(from, Account.of(whole, byInstance.getOrDefault(from, Account.NONE)));
            roster.meet(from, whole.stamp(), whole.instanceKey());
            version++;
        }
    }

    Map<Instance, Account> all() {
        return byInstance;
    }

    /** Changes with each report. */
    long version() {
        return version;
    }
}
