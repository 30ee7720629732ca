package dev.tutti.client.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Diagram;
import dev.tutti.client.model.Source;
import dev.tutti.client.policy.Gate;
import dev.tutti.client.policy.Policies;
import dev.tutti.client.policy.Question;
import dev.tutti.client.policy.Resident;
import dev.tutti.client.policy.Scene;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.client.sites.RowPost;
import dev.tutti.client.sites.Table;
import dev.tutti.client.twin.Overrides;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Terms;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Copies;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Revision;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import dev.tutti.tosca.Csar;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Another organisation's deployment, as far as it is on this one's agents. */
public final class Hosted implements Approvable {
    private final DeploymentId id;
    private final Session session;
    private final Roster roster;
    private final Archive archive;
    private final Accounts accounts;
    private final Absences absences;
    private final Gate gate;
    private @Nullable Copies newest;
    private String author = "";
    private long copiesTaken;

    /** {@code folder} keeps the subgraphs that have been looked at. */
    public Hosted(DeploymentId id, Session session, Roster roster, Disk disk, Path folder, Gate gate) {
        this.gate = gate;
        this.id = id;
        this.session = session;
        this.roster = roster;
        archive = new Archive(session, id, disk, folder);
        accounts = new Accounts(session, roster, id);
        absences = new Absences(roster, disk, folder);
        session.read(Topic.Kind.HEAD, id, this::read);
        session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.HEAD, id + "/#"));
    }

    private void read(Topic topic, Message message) throws IOException {
        if (topic.to().equals(session.self().address())) {
            Letter letter = session.keyring().open(message);
            Copies copies = letter.read(Copies.class);
            if (letter.signer().mayDeploy(id)
                    && (newest == null
                            || copies.any().revision().rank()
                                    > newest.any().revision().rank())) {
                newest = copies;
                copiesTaken++;
                author = letter.signer().who();
            }
        }
    }

    @Override
    public DeploymentId id() {
        return id;
    }

    @Override
    public Map<Address, Head> ownHeads() throws IOException, InterruptedException {
        session.sync();
        Map<Address, Head> heads = new LinkedHashMap<>();
        if (newest != null) {
            newest.heads().forEach((name, head) -> heads.put(new Address(name, organisation()), head));
        }
        heads.keySet().removeIf(agent -> !roster.isEnrolled(agent));
        if (heads.isEmpty()) {
            throw new RefusedException("there is no deployment " + id + " on the agents of " + organisation()
                    + "; `tutti status` lists them");
        }
        return heads;
    }

    @Override
    public long version() {
        return accounts.version() + copiesTaken;
    }

    @Override
    public List<String> twinsToldBy(Instance instance) {
        return accounts.all().getOrDefault(instance, Account.NONE).twins();
    }

    @Override
    public String author() {
        return author;
    }

    @Override
    public Closeable stepAside() {
        return session.line().stepAside();
    }

    @Override
    public InputStream subgraphOf(Head head) throws IOException, InterruptedException {
        return archive.open(head.salt(), requireNonNull(head.subgraph()));
    }

    @Override
    public Table tableOf(Head head) throws IOException, InterruptedException {
        return head.sheet() == null ? Table.EMPTY : archive.table(head.salt(), head.sheet());
    }

    @Override
    public void handOutRows(Map<Address, Head> heads) throws IOException, InterruptedException {
        for (Map.Entry<Address, Head> head : heads.entrySet()) {
            Set<String> running = accounts.all().entrySet().stream()
                    .filter(each -> each.getKey().address().equals(head.getKey())
                            && each.getValue().revision() != 0)
                    .map(each -> each.getKey().name())
                    .collect(Collectors.toSet());
            session.publish(new RowPost(session, roster, id)
                    .send(
                            head.getKey(),
                            tableOf(head.getValue()).rows().values().stream()
                                    .filter(row -> !running.contains(row.instance()))));
        }
    }

    /** Its owner says who has asked. All its nodes count as added, since what the agent has of them is not known here. */
    @Override
    public List<Demand> demandsOn(Address agent, Head head) throws IOException, InterruptedException {
        Policies policies = head.subgraph() == null ? null : gate.policies();
        if (policies == null) {
            return List.of();
        }
        Map<String, Resident> nodes = readSubgraph(head, source -> policies.residentsOf(Scene.ofSubgraph(source)));
        Question.Asker asker = policies.asker(head.author(), id.owner());
        var deed = Question.Deed.of("deploy", "approve");
        Table table = tableOf(head);
        return policies.enforce(nodes.values().stream()
                .flatMap(node -> table.variantsOf(node).stream())
                .flatMap(Overrides::variantsOf)
                .map(node -> new Question(asker, deed, id.toString(), agent.name(), node.that("added")))
                .toList());
    }

    /** A node of another organisation is a proxy there, and is drawn with no agent. */
    @Override
    public Diagram diagram() throws IOException, InterruptedException {
        Map<String, Node> nodes = new LinkedHashMap<>();
        Map<String, Relationship> relationships = new LinkedHashMap<>();
        Map<String, String> agents = new HashMap<>();
        for (Map.Entry<Address, Head> head : ownHeads().entrySet()) {
            Topology part = head.getValue().subgraph() == null
                    ? Topology.NOTHING
                    : readSubgraph(head.getValue(), Source::topology);
            part.nodes().forEach(nodes::putIfAbsent);
            relationships.putAll(part.relationships());
            for (String own : part.nodes().isEmpty()
                    ? Set.<String>of()
                    : Terms.of(part).scope().own()) {
                nodes.put(own, part.node(own));
                agents.put(own, head.getKey().toString());
            }
        }
        return Diagram.of(Topology.NOTHING.with(nodes, relationships), agents, List.of());
    }

    /** The ids of the nodes that a head has its agent run. */
    public List<String> nodesOf(Head head) throws IOException, InterruptedException {
        if (head.subgraph() == null) {
            return List.of();
        }
        Lineage lineage = Json.readReceived(Lineage.class, head.lineage().getBytes(UTF_8));
        return readSubgraph(head, source -> Terms.of(source.topology()).scope().own()).stream()
                .map(lineage::idOf)
                .toList();
    }

    private interface Reading<T> {
        T of(Source source) throws IOException, InterruptedException, InvalidModelException;
    }

    private <T> T readSubgraph(Head head, Reading<T> reading) throws IOException, InterruptedException {
        return archive.inScratch(scratch -> {
            Source source;
            InputStream subgraph = subgraphOf(head);
            Closeable aside = stepAside();
            try (aside;
                    subgraph) {
                Csar.unpack(subgraph, scratch);
                source = Source.readReceived(scratch);
            }
            try (source) {
                return reading.of(source);
            }
        });
    }

    /** Removes the subgraphs that its owner no longer deploys. */
    @Override
    public void tidy() throws IOException, InterruptedException {
        archive.forgetTables();
        archive.chunks()
                .keepOnly(ownHeads().values().stream()
                        .flatMap(head -> head.copies().stream())
                        .toList());
    }

    /** The heads stand in for the record, which only the owner has. */
    @Override
    public DeploymentStatus status(Audience audience) throws IOException, InterruptedException {
        Map<String, Head> heads = new TreeMap<>();
        ownHeads().forEach((agent, head) -> heads.put(id.nameOf(agent), head));
        Revision revision = requireNonNull(newest).any().revision();
        Map<String, Long> owed = new TreeMap<>();
        heads.keySet().forEach(agent -> owed.put(agent, revision.rank()));
        boolean gone = heads.values().stream().allMatch(head -> head.subgraph() == null);
        var aim = new Assessment.Aim(revision, gone, heads, owed, Map.of(), Map.of(), List.of(), agent -> agent);
        return new Assessment(
                        id,
                        organisation(),
                        aim,
                        roster,
                        accounts.all(),
                        absences.among(accounts.all(), session.line().date()))
                .of(audience);
    }

    /** For an eviction, which must not depend on anything that the owner could take off the broker. */
    @Override
    public Map<Address, Long> reportedRevisions() throws IOException, InterruptedException {
        session.sync();
        Map<Address, Long> ranks = new LinkedHashMap<>();
        accounts.all()
                .forEach((instance, account) -> ranks.merge(instance.address(), account.newestHeardOf(), Math::max));
        ranks.keySet().removeIf(agent -> !roster.isEnrolled(agent));
        return ranks;
    }

    private String organisation() {
        return session.self().address().organisation();
    }
}
