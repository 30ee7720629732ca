package dev.tutti.client.sites;

import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Row;
import dev.tutti.protocol.transport.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Seals each row to its own instance. One whose key is not known here gets none, and asks for it once it is there. */
public record RowPost(Session session, Roster roster, DeploymentId id) {
    public List<Session.Outgoing> send(Address agent, Stream<Row> rows) {
        List<Session.Outgoing> messages = new ArrayList<>();
        rows.filter(row -> !row.instance().equals(Instance.ALL)).forEach(row -> {
            String key = roster.keyOf(new Instance(agent, row.instance()));
            if (key != null) {
                messages.add(() -> session.keyring()
                        .retained(new Letter(topicOf(agent, row, session.self()), Stamp.NONE, row), key));
            }
        });
        return messages;
    }

    /** Those that differ from what the broker is known to have. */
    public List<Session.Outgoing> send(Tables tables, Tables there) {
        List<Session.Outgoing> messages = new ArrayList<>();
        tables.byAgent()
                .forEach((agent, table) -> messages.addAll(send(
                        id.addressOf(agent),
                        table.rows().values().stream()
                                .filter(row ->
                                        !row.equals(there.of(agent).rows().get(row.instance()))))));
        return messages;
    }

    /** Takes off the broker the rows of instances that no longer have one, whichever of the writers put them there. */
    public List<Session.Outgoing> clear(Tables former, Tables tables, Set<Instance> writers) {
        List<Session.Outgoing> messages = new ArrayList<>();
        former.byAgent()
                .forEach((agent, table) -> table.rows().values().stream()
                        .filter(row -> !tables.of(agent).rows().containsKey(row.instance()))
                        .forEach(row -> writers.forEach(writer -> messages.add(() -> Message.clearing(
                                topicOf(id.addressOf(agent), row, writer).toString())))));
        return messages;
    }

    private Topic topicOf(Address agent, Row row, Instance writer) {
        return new Topic(agent, row.instance(), writer, Topic.Kind.CHUNK, Row.keyIn(id));
    }
}
