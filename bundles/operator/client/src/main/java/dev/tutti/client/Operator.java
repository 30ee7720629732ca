package dev.tutti.client;

import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.session.BrokerLine;
import dev.tutti.client.session.Requester;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Names;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One operator's way to a fleet, for as long as one command runs. One thread uses it. */
public final class Operator implements AutoCloseable {
    private final Session session;
    private final Roster roster;
    private final Disk disk;
    private final Path deployments;

    /** {@code folder} holds the organisation's records. */
    public Operator(Session session, List<Authority.Enrolled> enrolled, Disk disk, Path folder) {
        this.session = session;
        this.disk = disk;
        roster = new Roster(session, enrolled);
        deployments = folder.resolve("deployments");
    }

    /** Starts dialling, as an organisation or as the home's first. No wait goes on past the timeout, if given. */
    public static Operator dial(Home home, @Nullable String as, Transport transport, @Nullable Duration timeout)
            throws IOException {
        List<String> organisations = home.organisations();
        if (organisations.isEmpty()) {
            throw new RefusedException(
                    "there is no fleet in " + home.folder() + "; start one with `tutti dev up --agents a,b`");
        }
        String organisation = as != null ? as : organisations.get(0);
        if (!organisations.contains(organisation)) {
            throw new RefusedException("there is no identity for '" + organisation + "' here, only for "
                    + String.join(", ", organisations));
        }
        Credentials credentials = Credentials.readFrom(home.folderOf(organisation));
        Fleet fleet = Fleet.readFrom(home.folder());
        List<Authority.Enrolled> enrolled = Authority.agents(home.authorityOf(organisation));
        var line = new BrokerLine(transport, credentials, fleet);
        var session = new Session(line, credentials, line::envelopes, new SecureRandom(), timeout);
        return new Operator(session, enrolled, Disk.REAL, home.folderOf(organisation));
    }

    public Session session() {
        return session;
    }

    /** Once all that the broker knows of the organisation's instances has been read. */
    public Roster roster() throws IOException, InterruptedException {
        session.sync();
        return roster;
    }

    public Requester requester() {
        return new Requester(session, roster);
    }

    /** By {@code id} or {@code id@organisation}. It need not exist yet. */
    public Deployment deployment(String name) throws IOException {
        String organisation = session.self().address().organisation();
        String[] parts = name.split("@", 2);
        if (parts.length > 1 && !parts[1].equals(organisation)) {
            throw new RefusedException(
                    name + " belongs to another organisation than '" + organisation + "'; pass --as " + parts[1]);
        }
        String id = Names.check("deployment", parts[0]);
        return new Deployment(id, session, roster, disk, deployments.resolve(id), () -> deploymentsBut(id));
    }

    private List<Deployment> deploymentsBut(String id) throws IOException, InterruptedException {
        List<Deployment> others = new ArrayList<>();
        for (String other : deploymentIds()) {
            if (!other.equals(id)) {
                others.add(deployment(other));
            }
        }
        session.sync();
        return others;
    }

    /** All that are recorded on the broker or on this machine. */
    public SortedSet<String> deploymentIds() throws IOException, InterruptedException {
        SortedSet<String> ids = new TreeSet<>();
        Disk.list(deployments).stream()
                .filter(Deployment::isRecordedIn)
                .forEach(folder -> ids.add(String.valueOf(folder.getFileName())));
        Address operators = session.self().address();
        Runnable stop = session.read(
                Topic.Kind.RECORD,
                (topic, message) ->
                        ids.add(session.envelopes().open(message).topic().subject()));
        session.subscribe(Topic.filter(operators, Instance.ALL, operators, Topic.Kind.RECORD, "#"));
        session.sync();
        stop.run();
        return ids;
    }

    @Override
    public void close() {
        session.close();
    }
}
