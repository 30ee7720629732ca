package dev.tutti.client.session;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks online instances for something. It keeps asking, which runs nothing twice, so a lost connection loses no answer. */
public final class Requester {
    private static final Duration VALID_FOR = Duration.ofMinutes(10);
    private static final long ASK_AGAIN_AFTER = 10_000;

    /** An agent remembers twice as many, and refuses all from the second of one that it has had to forget. */
    private static final int MOST_IN_A_SECOND = 250;

    /** Throws if the organisation's policies deny a request, and else says whose approval it needs. */
    public interface Screen {
        List<Demand> demandsOn(Address agent, String kind, Map<String, String> arguments)
                throws IOException, InterruptedException;
    }

    private final Screen screen;
    private final Session session;
    private final Roster roster;
    private final Map<String, Asking> open = new HashMap<>();
    private long askAgainAt;
    private int begun;
    private long paceSecond;

    public Requester(Session session, Roster roster, Screen screen) {
        this.screen = screen;
        this.session = session;
        this.roster = roster;
        session.subscribe(Topic.filter(session.self().address(), session.self().name(), Topic.Kind.REPLY, "#"));
        session.read(Topic.Kind.REPLY, (topic, message) -> {
            Asking asking = open.get(topic.key());
            if (asking != null) {
                asking.hear(topic.from(), session.keyring().open(message).read(Reply.class), now());
            }
        });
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

    /** Asks all at once, and waits for as long as any is at work. */
    public Map<Instance, Reply> askAll(List<Instance> instances, String kind, Map<String, String> arguments)
            throws IOException, InterruptedException {
        Asking asking = begin(instances, kind, arguments);
        awaitAny(List.of(asking));
        return asking.replies();
    }

    public Asking begin(List<Instance> instances, String kind, Map<String, String> arguments)
            throws IOException, InterruptedException {
        session.sync();
        Map<Address, List<Demand>> demands = new HashMap<>();
        for (Address agent :
                instances.stream().map(Instance::address).distinct().toList()) {
            demands.put(agent, screen.demandsOn(agent, kind, arguments));
        }
        keepPace();
        String id = session.newName();
        noteIfAbroad(instances, kind, arguments);
        var asking = new Asking();
        instances.forEach(each -> asking.add(
                each, request(each, id, kind, arguments, requireNonNull(demands.get(each.address()))), now()));
        open.values().removeIf(Asking::isOver);
        askAgainAt = open.isEmpty() ? now() + ASK_AGAIN_AFTER : askAgainAt;
        open.put(id, asking);
        asking.unanswered(now()).forEach(session::tell);
        return asking;
    }

    private void keepPace() throws IOException, InterruptedException {
        if (begun++ % MOST_IN_A_SECOND == 0) {
            while (session.line().date().getEpochSecond() == paceSecond) {
                session.await("the next second", 50, () -> false);
            }
            paceSecond = session.line().date().getEpochSecond();
        }
    }

    /** Neither asks again nor listens any more. */
    public void abandon(Asking asking) {
        open.values().remove(asking);
    }

    public void awaitAny(Collection<Asking> askings) throws IOException, InterruptedException {
        String awaited = askings.iterator().next().awaited();
        while (!session.await(
                awaited, askAgainAt - now(), () -> askings.stream().anyMatch(Asking::isOver))) {
            askAgainAt = now() + ASK_AGAIN_AFTER;
            open.values().forEach(asking -> asking.unanswered(now()).forEach(session::tell));
        }
    }

    /** An agent notes requests in its own organisation's trail, which is not the asker's if it is another's. */
    private void noteIfAbroad(List<Instance> instances, String kind, Map<String, String> arguments)
            throws IOException, InterruptedException {
        List<String> agents = instances.stream()
                .map(Instance::address)
                .filter(agent -> !roster.isOwn(agent))
                .map(Address::toString)
                .toList();
        if (!agents.isEmpty() && List.of(Request.INVOKE, Request.NOTIFY).contains(kind)) {
            Event event = session.logbook()
                    .event("request", kind)
                    .in(Request.deploymentIn(arguments, session.self().address().organisation()), 0)
                    .with(Event.OPERATION, Request.operationIn(arguments))
                    .with("agents", agents);
            session.logbook().publish(List.of(event), List.of());
        }
    }

    private long now() {
        return session.line().millis();
    }

    /** Null for one that is offline. */
    private @Nullable Message request(
            Instance instance, String id, String kind, Map<String, String> arguments, List<Demand> demands) {
        Roster.Contact contact = roster.contactOf(instance);
        if (contact == null) {
            return null;
        }
        Instant now = session.line().date();
        var request = new Request(
                kind,
                contact.incarnation(),
                now.getEpochSecond(),
                now.plus(VALID_FOR).getEpochSecond(),
                session.keyring().ownKey(),
                arguments,
                demands);
        Letter letter = session.letter(instance.address(), instance.name(), Topic.Kind.REQUEST, id, request);
        return session.keyring().passing(letter, contact.key());
    }
}
