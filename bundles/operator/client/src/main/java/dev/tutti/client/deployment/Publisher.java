package dev.tutti.client.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tutti.client.model.AgentNames;
import dev.tutti.client.model.Source;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.client.sites.Handout;
import dev.tutti.client.sites.RowPost;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.split.Placement;
import dev.tutti.planner.split.Split;
import dev.tutti.planner.split.Subgraph;
import dev.tutti.planner.unit.Exchange;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.content.ChunkTopics;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.document.Copies;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.document.Revision;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Brings the broker in line with a deployment's newest record: content first, then the record, then the heads. It
 * sends only what is missing, so any operator can finish what another began, or refill a wiped broker.
 */
final class Publisher {
    private final Session session;

    private final Archive archive;
    private final Watch watch;
    private final DeploymentId id;
    private final Map<Instance, String> answered = new HashMap<>();

    private final RowPost rows;

    Publisher(Session session, Roster roster, Archive archive, Watch watch, DeploymentId id) {
        this.session = session;

        this.archive = archive;
        this.watch = watch;
        this.id = id;
        rows = new RowPost(session, roster, id);
        session.onConnect(answered::clear);
    }

    void publish(History history, Details details) throws IOException, InterruptedException {
        publish(history, details, null, Handout.NONE);
    }

    /** {@code parent} is what the revision before had put on the broker, if that is known, and {@code former} its rows. */
    void publish(History history, Details details, @Nullable Map<String, Set<String>> parent, Handout former)
            throws IOException, InterruptedException {
        if (isOnlooker()) {
            return;
        }
        List<Session.Outgoing> messages = new ArrayList<>();
        List<Topic> topics = new ArrayList<>();
        Revision revision = history.current().revision();
        Set<Address> served = addresses(rank -> rank == history.rank());
        Address operators = session.self().address();
        if (!served.contains(operators)) {
            History.Entry before = history.parent();
            boolean onTop = parent != null
                    && before != null
                    && addresses(rank -> rank == before.revision().rank()).contains(operators);
            restock(history, details);
            stockOf(history, details).forEach((agent, chunks) -> {
                Set<String> there = onTop ? requireNonNull(parent).getOrDefault(agent, Set.of()) : Set.of();
                chunks.stream()
                        .filter(chunk ->
                                !there.contains(chunk) && archive.chunks().has(chunk))
                        .forEach(chunk -> messages.add(chunk(history, agent, chunk)));
            });
            Handout handout = archive.handout(history);
            messages.addAll(rows.send(handout, onTop ? former : Handout.NONE));
            messages.addAll(rows.clear(former, handout, writersOf(history)));
            Letter record = session.letter(operators, Instance.ALL, Topic.Kind.RECORD, revision.key(id), history);
            add(record, messages, topics);
        }
        Map<String, Head> heads = new TreeMap<>(details.heads());
        // A revision that lost to this one may have reached agents that this one knows nothing of.
        // One from a revision whose record is lost keeps its nodes, until the next deploy has asked about them.
        Set<Address> strays = addresses(rank -> true);
        strays.removeAll(addresses(rank -> history.hasGapAt(Revision.numberOf(rank))));
        for (Address stray : strays) {
            if (stray.isAgent() && session.keyring().keyOf(stray) != null) {
                heads.computeIfAbsent(id.nameOf(stray), any -> emptyHead(history));
            }
        }
        for (Map.Entry<Address, Record> each : withCopies(heads).entrySet()) {
            if (!served.contains(each.getKey())) {
                add(
                        session.letter(each.getKey(), Instance.ALL, Topic.Kind.HEAD, revision.key(id), each.getValue()),
                        messages,
                        topics);
            }
        }
        List<Topic> superseded = watch.published().entrySet().stream()
                .filter(entry -> entry.getValue() < history.rank())
                .map(Map.Entry::getKey)
                .toList();
        superseded.forEach(topic -> messages.add(() -> Message.clearing(topic.toString())));
        Connection used = session.connection();
        session.publish(messages);
        // After a reconnect, only the broker can say what it has.
        if (Objects.equals(used, session.connection())) {
            topics.forEach(watch::notePublished);
            superseded.forEach(watch.published()::remove);
        }
    }

    /** The copies come first, so that there is something to approve once an agent says that it waits. */
    private Map<Address, Record> withCopies(Map<String, Head> heads) {
        Map<Address, Map<String, Head>> copies = new LinkedHashMap<>();
        heads.forEach((agent, head) -> copies.computeIfAbsent(address(agent).operators(), any -> new TreeMap<>())
                .put(address(agent).name(), head));
        copies.remove(session.self().address());
        Map<Address, Record> documents = new LinkedHashMap<>();
        copies.forEach((operators, theirs) -> documents.put(operators, new Copies(theirs)));
        heads.forEach((agent, head) -> documents.put(address(agent), head));
        return documents;
    }

    /** Agents would drop what it signed, and others would take that for the real thing. */
    boolean isOnlooker() {
        return !session.keyring().identity().mayDeploy(id);
    }

    /** Sends agents the chunks that they say the broker lacks. */
    void answerWants(History history, Details details) throws IOException, InterruptedException {
        if (isOnlooker()) {
            return;
        }
        Map<String, Set<String>> lacking = new TreeMap<>();
        for (Map.Entry<Instance, Account> report : List.copyOf(watch.accounts().entrySet())) {
            String wanted = report.getValue().note(Report.WANTED);
            String agent = id.nameOf(report.getKey().address());
            // A gateway that has been replaced wants the same row, under another key.
            String question = wanted + rows.roster().keyOf(report.getKey());
            if (!wanted.isEmpty() && !question.equals(answered.put(report.getKey(), question))) {
                Set<String> digests = Set.copyOf(List.of(wanted.split(" ", -1)));
                session.publish(rows.answer(archive.handout(history), report.getKey(), digests));
                lacking.computeIfAbsent(agent, any -> new HashSet<>()).addAll(digests);
            }
        }
        if (!lacking.isEmpty()) {
            restock(history, details);
        }
        for (Map.Entry<String, Set<String>> agent : lacking.entrySet()) {
            session.publish(details.served().getOrDefault(agent.getKey(), List.of()).stream()
                    .distinct()
                    .filter(chunk ->
                            agent.getValue().contains(chunk) && archive.chunks().has(chunk))
                    .map(chunk -> chunk(history, agent.getKey(), chunk))
                    .toList());
        }
    }

    /** Takes chunks off the broker, whichever of these revisions' authors put them there, but for those in use. */
    void clear(History of, Map<String, ? extends Collection<String>> chunks, Map<String, Set<String>> inUse)
            throws IOException, InterruptedException {
        Set<Instance> writers = writersOf(of);
        List<Session.Outgoing> messages = new ArrayList<>();
        chunks.forEach((agent, digests) -> {
            var topics = new ChunkTopics(address(agent), id, of.salt());
            for (String digest : digests) {
                if (!inUse.getOrDefault(agent, Set.of()).contains(digest)) {
                    writers.forEach(writer -> messages.add(
                            () -> Message.clearing(topics.topic(writer, digest).toString())));
                }
            }
        });
        session.publish(messages);
    }

    private Set<Instance> writersOf(History history) {
        Set<Instance> writers = new LinkedHashSet<>(List.of(session.self()));
        history.entries().forEach(entry -> writers.add(Instance.parse(entry.author())));
        return writers;
    }

    /** Takes back the content of a revision that has lost to another. */
    void withdraw(History loser, Details its, History winner, Details theirs) throws IOException, InterruptedException {
        clear(loser, its.stock(), loser.salt().equals(winner.salt()) ? stockOf(winner, theirs) : Map.of());
    }

    /** The chunks that a revision needs on the broker, by agent and for operators. */
    Map<String, Set<String>> stockOf(History history, Details details) throws IOException {
        Map<String, Set<String>> stock = new LinkedHashMap<>();
        details.served().forEach((agent, chunks) -> stock.put(agent, new LinkedHashSet<>(chunks)));
        stock.put(Exchange.OPERATORS, archive.chunks().chunksOf(history.contents()));
        return stock;
    }

    /** Another operator's subgraphs are sealed to their agents, but the same model gives the same bytes again. */
    void restock(History history, Details details) throws IOException, InterruptedException {
        restock(history, history.current(), details);
        History.Entry stable = history.stableIn(details);
        if (stable != null) {
            restock(history, stable, archive.details(history, stable));
        }
    }

    private void restock(History history, History.Entry entry, Details details)
            throws IOException, InterruptedException {
        Content model = entry.model();
        if (model == null
                || details.stock().values().stream().flatMap(List::stream).allMatch(archive.chunks()::has)) {
            return;
        }
        archive.tables(history, entry).store(archive.chunks());
        archive.inScratch(scratch -> {
            try (Source source = archive.source(history, model, scratch)) {
                source.replace(details.devices().overrides().upon(source.topology()));
                var agents = new Placement.Agents(details.fallback(), new AgentNames(id.owner()));
                for (Subgraph subgraph : Split.of(source.topology(), agents, source.digests(), details.strategy())
                        .subgraphs()
                        .values()) {
                    archive.chunks().add(out -> source.pack(subgraph.topology(), out));
                }
            }
            return scratch;
        });
    }

    private Session.Outgoing chunk(History history, String agent, String digest) {
        Topic topic = new ChunkTopics(address(agent), id, history.salt()).topic(session.self(), digest);
        return () ->
                session.retained(new Letter(topic, Stamp.NONE, archive.chunks().read(digest)));
    }

    private void add(Letter letter, List<Session.Outgoing> messages, List<Topic> topics) {
        messages.add(() -> session.retained(letter));
        topics.add(letter.topic());
    }

    private static Head emptyHead(History history) {
        String lineage = new String(Json.write(Lineage.of("", Map.of())), UTF_8);
        return new Head(
                history.current().revision(),
                null,
                null,
                history.salt(),
                lineage,
                List.of(),
                "",
                "",
                Head.Urgency.NONE);
    }

    /** Those for whom the broker has a head, or a record, of such a rank. */
    private Set<Address> addresses(LongPredicate rank) {
        Set<Address> addresses = new LinkedHashSet<>();
        watch.published().forEach((topic, each) -> {
            if (rank.test(each)) {
                addresses.add(topic.to());
            }
        });
        return addresses;
    }

    private Address address(String agent) {
        return id.addressOf(agent);
    }
}
