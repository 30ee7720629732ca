package dev.tutti.client;

import dev.tutti.client.backup.Restoration;
import dev.tutti.client.catalogue.Catalogue;
import dev.tutti.client.catalogue.Provenance;
import dev.tutti.client.catalogue.Publication;
import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Doubts;
import dev.tutti.client.deployment.Hosted;
import dev.tutti.client.deployment.RequestScreen;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.model.AgentNames;
import dev.tutti.client.policy.Charter;
import dev.tutti.client.policy.Gate;
import dev.tutti.client.session.BrokerLine;
import dev.tutti.client.session.Inventory;
import dev.tutti.client.session.Line;
import dev.tutti.client.session.Requester;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.client.session.Stocktaking;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One operator's way to a fleet, for as long as one command runs. One thread uses it. */
public final class Operator implements AutoCloseable {
    private final Session session;
    private final Roster roster;
    private final Disk disk;
    private final Path folder;
    private final Path deployments;
    private final List<Path> plugins;
    private final Charter charter;
    private final Catalogue catalogue;
    private final Gate gate;

    /** The broker sends what it keeps once for each subscription, so a second reader would never hear of it. */
    private final Map<String, Deployment> opened = new HashMap<>();

    private @Nullable NavigableSet<String> recorded;
    private @Nullable Stocktaking stocktaking;
    private Set<String> overwritten = Set.of();

    /** {@code folder} holds the organisation's records. */
    public Operator(Session session, List<Instance> enrolled, Disk disk, Path folder) {
        this(session, enrolled, disk, folder, List.of());
    }

    private Operator(Session session, List<Instance> enrolled, Disk disk, Path folder, List<Path> plugins) {
        this.plugins = plugins;
        this.folder = folder;
        this.session = session;
        this.disk = disk;
        session.keepLogbookIn(disk, folder);
        roster = new Roster(session, enrolled);
        deployments = folder.resolve("deployments");
        charter = new Charter(session, folder.resolve("policies.json"));
        catalogue = new Catalogue(session, folder.resolve("catalogue"));
        gate = new Gate(session, charter, new Provenance(organisation(), catalogue::relevant, catalogue, plugins));
    }

    /** Starts dialling, as an organisation or as the home's first. No wait goes on past the timeout, if given. */
    public static Operator dial(Home home, @Nullable String as, Transport transport, @Nullable Duration timeout)
            throws IOException {
        return dial(home, as, null, transport, timeout);
    }

    /** The same, to another fleet than the home has joined, if one is given. */
    public static Operator dial(
            Home home, @Nullable String as, @Nullable Fleet fleet, Transport transport, @Nullable Duration timeout)
            throws IOException {
        return dial(home, as, fleet, keyring -> new BrokerLine(transport, keyring), timeout);
    }

    /** With no timeout, on a line of the caller's making. */
    public static Operator dial(Home home, String as, Function<Keyring, Line> line) throws IOException {
        return dial(home, as, null, line, null);
    }

    private static Operator dial(
            Home home,
            @Nullable String as,
            @Nullable Fleet fleet,
            Function<Keyring, Line> line,
            @Nullable Duration timeout)
            throws IOException {
        String organisation = home.organisation(as);
        Keyring keyring = home.keyringOf(organisation);
        if (fleet != null) {
            keyring.use(fleet);
        }
        var session = new Session(line.apply(keyring), keyring, new SecureRandom(), timeout);
        List<Instance> enrolled = Authority.gatewaysIn(home.authorityOf(organisation));
        return new Operator(session, enrolled, Disk.REAL, home.folderOf(organisation), home.pluginFolders());
    }

    public Session session() {
        return session;
    }

    /** Once all that the broker knows of the organisation's instances has been read. */
    public Roster roster() throws IOException, InterruptedException {
        session.sync();
        return roster;
    }

    /** All instances that tell this organisation their facts, asked afresh. */
    public List<Inventory.Item> inventory() throws IOException, InterruptedException {
        stocktaking = stocktaking != null ? stocktaking : new Stocktaking(session, roster);
        return stocktaking.items();
    }

    /** The same at less cost, if this operator does nothing else. */
    public List<Inventory.Item> inventoryAlone() throws IOException, InterruptedException {
        return new Stocktaking(session, roster).itemsAlone();
    }

    public Requester requester() {
        return new Requester(session, roster, new RequestScreen(gate, this::deployment));
    }

    public Charter charter() {
        return charter;
    }

    public Gate gate() {
        return gate;
    }

    public Catalogue catalogue() {
        return catalogue;
    }

    public Publication publication() {
        return new Publication(session, catalogue, gate, plugins);
    }

    /** The caller closes it. Throws unless the caller is an admin. */
    public Administration administration() throws IOException {
        return new Administration(session, roster, folder.resolve(Home.AUTHORITY));
    }

    /** Lets revisions go to these agents though it cannot be told what they would delete there. */
    public Operator overwriting(Collection<String> agents) {
        overwritten = agents.stream().map(new AgentNames(organisation())).collect(Collectors.toSet());
        return this;
    }

    public boolean isRestored() throws IOException {
        return Restoration.timeOf(folder) > 0;
    }

    public String organisation() {
        return session.self().address().organisation();
    }

    /** By {@code id} or {@code id@organisation}. It need not exist yet. */
    public Deployment deployment(String name) throws IOException {
        DeploymentId id = DeploymentId.parse(name, organisation());
        if (!id.owner().equals(organisation())) {
            throw new RefusedException(
                    name + " belongs to another organisation than '" + organisation() + "'; pass --as " + id.owner());
        }
        Deployment deployment = open(id);
        deployment.watchReports();
        return deployment;
    }

    private Deployment open(DeploymentId id) throws IOException {
        Deployment deployment = opened.get(id.id());
        if (deployment == null) {
            var doubts = new Doubts(Restoration.timeOf(folder), overwritten);
            deployment = new Deployment(
                    id,
                    session,
                    roster,
                    disk,
                    deployments.resolve(id.id()),
                    doubts,
                    () -> deploymentsBut(id.id()),
                    gate);
            opened.put(id.id(), deployment);
        }
        return deployment;
    }

    /** One of the organisation's own, or another's that is on its agents. */
    public Approvable ownOrHosted(String name) throws IOException {
        DeploymentId id = DeploymentId.parse(name, organisation());
        return id.owner().equals(organisation()) ? deployment(name) : hosted(id);
    }

    /** Another organisation's deployment. */
    public Hosted hosted(DeploymentId id) {
        return new Hosted(id, session, roster, disk, folder.resolve("hosted").resolve(id.toString()), gate);
    }

    /** Holds what was last approved of a deployment from this machine. */
    public Path approvalsOf(DeploymentId id) {
        return folder.resolve("approved").resolve(id.toString());
    }

    /** Other organisations' deployments that are, or want to be, on this one's agents. */
    public SortedSet<String> hostedIds() throws IOException, InterruptedException {
        NavigableSet<String> ids = new TreeSet<>();
        Runnable stop = watchHosted(ids::add);
        session.sync();
        stop.run();
        return ids;
    }

    /** Tells of each of those, now and later, and maybe more than once. Returns what stops that. */
    public Runnable watchHosted(Consumer<String> found) {
        session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.HEAD, "#"));
        return session.read(Topic.Kind.HEAD, (topic, message) -> {
            if (topic.to().equals(session.self().address())
                    && session.keyring().open(message).signer().mayDeploy(topic.deployment())) {
                found.accept(topic.subject());
            }
        });
    }

    private List<Deployment> deploymentsBut(String id) throws IOException, InterruptedException {
        return records().stream().filter(other -> !other.id().id().equals(id)).toList();
    }

    /** The organisation's deployments, for their records alone: what agents report is not fetched. */
    public List<Deployment> records() throws IOException, InterruptedException {
        List<Deployment> all = new ArrayList<>();
        for (String id : deploymentIds()) {
            all.add(open(DeploymentId.parse(id, organisation())));
        }
        session.sync();
        return all;
    }

    /** All that are recorded on the broker or on this machine. */
    public SortedSet<String> deploymentIds() throws IOException, InterruptedException {
        NavigableSet<String> ids = new TreeSet<>();
        Disk.list(deployments).stream()
                .filter(Deployment::isRecordedIn)
                .forEach(folder -> ids.add(String.valueOf(folder.getFileName())));
        if (recorded == null) {
            recorded = new TreeSet<>();
            watchRecorded(recorded::add);
        }
        session.sync();
        ids.addAll(recorded);
        return ids;
    }

    /** Tells of each that is recorded on the broker, now and later, and maybe more than once. Returns what stops that. */
    public Runnable watchRecorded(Consumer<String> found) {
        Address operators = session.self().address();
        session.subscribe(Topic.filter(operators, Instance.ALL, operators, Topic.Kind.RECORD, "#"));
        return session.read(Topic.Kind.RECORD, (topic, message) -> {
            String id = topic.deployment().id();
            // One that this machine knows of needs no proof.
            if (!Deployment.isRecordedIn(deployments.resolve(id))) {
                session.keyring().open(message);
            }
            found.accept(id);
        });
    }

    @Override
    public void close() {
        session.close();
    }
}
