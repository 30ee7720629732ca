package dev.tutti.client.session;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Asks online instances for something, and waits for their replies. */
public final class Requester {
    private static final Duration VALID_FOR = Duration.ofMinutes(10);
    private static final Duration ASK_AGAIN_AFTER = Duration.ofSeconds(10);
    private static final Duration SILENCE = Duration.ofSeconds(60);
    private static final Reply OFFLINE = new Reply(Reply.Result.REFUSED, "it is offline");
    private static final Reply SILENT =
            new Reply(Reply.Result.UNKNOWN, "it has not answered for a minute; it may or may not have run the request");

    private record Pending(Message request, long heardAt) {}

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
        Reply reply =
                askAll(List.of(instance), kind, arguments).values().iterator().next();
        if (reply.result() != Reply.Result.DONE) {
            throw new RefusedException(instance + ": " + reply.note());
        }
        return reply;
    }

    /**
     * Asks all at once, and waits for as long as any is at work. It keeps asking, which runs nothing twice, so a lost
     * connection loses no answer. One that stays silent ends as {@link Reply.Result#UNKNOWN}.
     */
    public Map<Instance, Reply> askAll(List<Instance> instances, String kind, Map<String, String> arguments)
            throws IOException, InterruptedException {
        session.sync();
        String id = session.newName();
        Map<Instance, Reply> replies = new LinkedHashMap<>();
        Map<Instance, Pending> pending = new HashMap<>();
        for (Instance instance : instances) {
            boolean online = roster.isOnline(instance);
            replies.put(instance, online ? SILENT : OFFLINE);
            if (online) {
                pending.put(
                        instance,
                        new Pending(
                                request(instance, id, kind, arguments),
                                session.line().millis()));
            }
        }
        Runnable stop = session.read(Topic.Kind.REPLY, (topic, message) -> {
            Pending asked = topic.key().equals(id) ? pending.get(topic.from()) : null;
            Reply reply =
                    asked == null ? null : session.envelopes().open(message).read(Reply.class);
            if (reply != null && reply.result() == Reply.Result.RUNNING) {
                pending.put(
                        topic.from(),
                        new Pending(
                                requireNonNull(asked).request(), session.line().millis()));
            } else if (reply != null) {
                pending.remove(topic.from());
                replies.put(topic.from(), reply);
            }
        });
        try {
            while (!pending.isEmpty()) {
                pending.values().forEach(each -> session.tell(each.request()));
                session.await(
                        pending.keySet().iterator().next().toString(), ASK_AGAIN_AFTER.toMillis(), pending::isEmpty);
                pending.values().removeIf(each -> session.line().millis() - each.heardAt() >= SILENCE.toMillis());
            }
        } finally {
            stop.run();
        }
        return replies;
    }

    private Message request(Instance instance, String id, String kind, Map<String, String> arguments) {
        Instant now = session.line().date();
        var request = new Request(
                kind,
                roster.incarnationOf(instance),
                now.getEpochSecond(),
                now.plus(VALID_FOR).getEpochSecond(),
                session.credentials().own().publicKey(),
                arguments);
        Letter letter = session.letter(instance.address(), instance.name(), Topic.Kind.REQUEST, id, request);
        return session.envelopes()
                .passing(letter, requireNonNull(roster.presenceOf(instance)).instanceKey());
    }
}
