package dev.tutti.governance.audit;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Bookmark;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** One organisation's trail, as this machine has it and the broker adds to it. Only {@link #read} is for other threads. */
public final class Audit {
    private static final Duration ANSWER_WITHIN = Duration.ofSeconds(3);
    private static final int MOST_NAMED = 5;

    private final Session session;
    private final Notary notary;
    private final Collector collector;
    private List<Instance> unheard = List.of();

    /** {@code folder} holds the organisation's records. */
    public Audit(Session session, Path folder) {
        this.session = session;
        notary = new Notary(session.keyring().fleet(), session.self().address().organisation());
        collector = new Collector(session.keyring(), notary, new Keep(folder.resolve("audit/read"), notary));
    }

    /** Reads what the broker has, and goes on keeping what comes for as long as the session waits. */
    public void listen() throws IOException, InterruptedException {
        session.onConnect(collector::reset);
        session.read(Topic.Kind.AUDIT, (topic, message) -> collector.take(message, "on the broker"));
        session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.AUDIT, "#"));
        exchange();
    }

    /** Gives the broker what it lacks of this machine's chain. Throws if something could not be read or kept. */
    public void exchange() throws IOException, InterruptedException {
        session.logbook().send();
        session.sync();
        collector.checkKept();
        if (session.keyring().isBehind()) {
            throw new RefusedException(
                    session.self()
                            + " lacks the operators' newest key, and so cannot read the audit trail; an admin mends that with `tutti org publish`");
        }
    }

    /** Has the agents that are online sign and send what they are still gathering. */
    public void callRoll(Roster roster) throws IOException, InterruptedException {
        roster.callRoll(roster.agents(), ANSWER_WITHIN);
        collector.checkKept();
        unheard = roster.agents().stream()
                .flatMap(agent -> roster.instancesOf(agent).stream())
                .filter(instance -> !roster.isOnline(instance))
                .toList();
    }

    /** Adds this machine's own segments, whether or not they have reached the broker. */
    public void takeOwn() throws IOException {
        for (Message message : session.logbook().messages()) {
            collector.take(message, "on this machine");
        }
        collector.checkKept();
    }

    public Findings read(Query query) throws IOException {
        Findings found = Findings.of(collector, notary, session.keyring().directories(), query);
        if (!unheard.isEmpty()) {
            found.notes()
                    .add("offline, and may have done more than shows here: "
                            + unheard.stream()
                                    .limit(MOST_NAMED)
                                    .map(Instance::toString)
                                    .collect(joining(", "))
                            + (unheard.size() > MOST_NAMED ? " and " + (unheard.size() - MOST_NAMED) + " more" : ""));
        }
        return found;
    }

    /** Asks the writers of chains that have something missing or wrong to send all that they have. Returns whether it has. */
    public boolean askAgain(Findings found) throws IOException, InterruptedException {
        List<Session.Outgoing> messages = found.flaws().stream()
                .filter(flaw -> flaw.kind() != Flaw.Kind.FORK)
                .flatMap(flaw -> Stream.ofNullable(flaw.chain()))
                .filter(chain -> chain.writer().address().isAgent())
                .distinct()
                .<Session.Outgoing>map(chain ->
                        new Bookmark(session.self().address(), chain.writer(), chain.name(), Bookmark.AGAIN)::message)
                .toList();
        session.publish(messages);
        return !messages.isEmpty();
    }

    /** Writes the chains that these findings are about. */
    public void export(Findings found, Path file) throws IOException {
        Exporter.write(collector, found, collector.envelopes(), session.line().date(), file);
    }
}
