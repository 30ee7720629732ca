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
    /** Rows of the newest revision. */
    public List<Session.Outgoing> send(Address agent, Stream<Row> rows) {
        return seal(rows.map(row -> new Handout.Copy(id.nameOf(agent), Row.Slot.NEWEST, row)));
    }

    /** Those that differ from what the broker is known to have. */
    public List<Session.Outgoing> send(Handout rows, Handout there) {
        return seal(rows.copies().filter(copy -> !copy.row().equals(there.inPlaceOf(copy))));
    }

    /** An instance's own, if their digests are among those that it wants. */
    public List<Session.Outgoing> answer(Handout rows, Instance asker, Set<String> wanted) {
        return seal(rows.copiesFor(new Site(id.nameOf(asker.address()), asker.name()))
                .filter(copy -> wanted.contains(copy.row().digest())));
    }

    /** Takes off the broker the rows that none takes the place of, whichever of the writers put them there. */
    public List<Session.Outgoing> clear(Handout former, Handout rows, Set<Instance> writers) {
        return former.copies()
                .filter(copy -> rows.inPlaceOf(copy) == null)
                .flatMap(copy -> writers.stream().map(writer -> topicOf(copy, writer)))
                .<Session.Outgoing>map(topic -> () -> Message.clearing(topic.toString()))
                .toList();
    }

    private List<Session.Outgoing> seal(Stream<Handout.Copy> copies) {
        List<Session.Outgoing> messages = new ArrayList<>();
        copies.filter(copy -> !copy.row().instance().equals(Instance.ALL)).forEach(copy -> {
            String key = roster.keyOf(
                    new Instance(id.addressOf(copy.agent()), copy.row().instance()));
            if (key != null) {
                messages.add(() -> session.keyring()
                        .retained(new Letter(topicOf(copy, session.self()), Stamp.NONE, copy.row()), key));
            }
        });
        return messages;
    }

    private Topic topicOf(Handout.Copy copy, Instance writer) {
        return new Topic(
                id.addressOf(copy.agent()),
                copy.row().instance(),
                writer,
                Topic.Kind.CHUNK,
                copy.slot().keyIn(id));
    }
}
