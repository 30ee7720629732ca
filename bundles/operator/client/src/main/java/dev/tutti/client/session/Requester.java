package dev.tutti.client.session;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Presence;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Asks online instances for something, and waits for their replies. */
public final class Requester {
    private static final Duration VALID_FOR = Duration.ofMinutes(10);
    private static final Duration REPLY_WITHIN = Duration.ofSeconds(30);

    private final Session session;
    private final Roster roster;

    public Requester(Session session, Roster roster) {
        this.session = session;
        this.roster = roster;
        session.subscribe(Topic.filter(session.self().address(), session.self().name(), Topic.Kind.REPLY, "#"));
    }

    /** Throws {@link RefusedException} unless the instance has done it. */
    public Reply ask(Instance instance, String kind, Map<String, String> arguments)
            throws IOException, InterruptedException {
        session.sync();
        Presence presence = roster.presenceOf(instance);
        if (presence == null || !roster.isOnline(instance)) {
            throw new RefusedException(instance + " is offline");
        }
        String id = session.newName();
        Instant now = session.line().date();
        var request = new Request(
                kind,
                roster.incarnationOf(instance),
                now.getEpochSecond(),
                now.plus(VALID_FOR).getEpochSecond(),
                session.credentials().own().publicKey(),
                arguments);
        List<Reply> replies = new ArrayList<>();
        Runnable stop = session.read(Topic.Kind.REPLY, (topic, message) -> {
            if (topic.key().equals(id) && topic.from().equals(instance)) {
                replies.add(session.envelopes().open(message).read(Reply.class));
            }
        });
        try {
            Letter letter = session.letter(instance.address(), instance.name(), Topic.Kind.REQUEST, id, request);
            session.tell(session.envelopes().passing(letter, presence.instanceKey()));
            session.await(
                    instance.toString(),
                    REPLY_WITHIN.toMillis(),
                    () -> !replies.isEmpty() || !roster.isOnline(instance));
        } finally {
            stop.run();
        }
        if (replies.isEmpty()) {
            throw new RefusedException(instance + " did not answer");
        } else if (replies.get(0).result() != Reply.Result.DONE) {
            throw new RefusedException(instance + ": " + replies.get(0).note());
        }
        return replies.get(0);
    }
}
