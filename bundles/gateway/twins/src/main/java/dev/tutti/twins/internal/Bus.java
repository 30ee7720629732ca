package dev.tutti.twins.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.api.feed.Feed;
import dev.tutti.twins.internal.mqtt.Client;
import dev.tutti.twins.internal.mqtt.Endpoint;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The gateway's place on the event bus, for as long as it has devices: what it tells mappers unasked. Call it under the registry's lock. */
final class Bus implements Client.Listener {
    static final String DEVICE = "$hw/events/device/";
    static final String NODE = "$hw/events/node/";
    private static final long SETTLING_MILLIS = 150;

    private final Registry registry;
    private final Client client;
    private final Answers answers;
    private final Set<String> unannounced = new LinkedHashSet<>();
    /** Those that have gone or changed their details during an outage, as mappers last heard of them. */
    private final Map<String, Twin> outdated = new LinkedHashMap<>();

    private volatile Feed gateway;
    private @Nullable String outage;
    private boolean up;
    private boolean closed;

    /** Any feed will do to learn the gateway's settings from. */
    Bus(Registry registry, Feed gateway) {
        this.registry = registry;
        this.gateway = gateway;
        client = new Client(() -> Endpoint.in(this.gateway.settings()));
        answers = new Answers(registry, this);
        client.start(this);
    }

    /** Why no mapper can be heard; null if they can. */
    @Nullable
    String outage() {
        return outage;
    }

    void attached(@Nullable Twin former, Twin twin) {
        gateway = twin.feed;
        if (twin.isNew() || twin.feed.last().containsKey(Feed.STOPPED)) {
            if (former != null && !unannounced.remove(former.id)) {
                outdated.putIfAbsent(former.id, former);
            }
            unannounced.add(twin.id);
            announce();
        } else if (former != null) {
            if (!unannounced.contains(twin.id) && !former.details().equals(twin.details())) {
                outdate(former);
            }
            wantedChanged(twin, Messages.valuesOf(former.channels()));
        } else {
            sendDelta(twin);
        }
    }

    void removed(Twin twin) {
        if (!unannounced.remove(twin.id)) {
            outdate(twin);
        }
    }

    private void outdate(Twin former) {
        outdated.putIfAbsent(former.id, former);
        announce();
    }

    /** {@code before} is what {@link Messages#valuesOf} gave then. */
    void wantedChanged(Twin twin, Fields before) {
        Fields document = Messages.document(null, before, Messages.valuesOf(twin.channels()));
        if (document != null) {
            tell(twin, "/twin/update/document", document);
            sendDelta(twin);
        }
    }

    void sendDelta(Twin twin) {
        Fields delta = Messages.delta(twin);
        if (delta != null) {
            tell(twin, "/twin/update/delta", delta);
        }
    }

    private void announce() {
        if (up) {
            for (Twin former : outdated.values()) {
                Twin twin = registry.withId(former.id);
                if (twin == null || unannounced.contains(former.id)) {
                    tellMembership(former, false);
                } else {
                    tell(twin, "/updated", Messages.details(former, twin));
                }
            }
            outdated.clear();
            for (String id : unannounced) {
                Twin twin = registry.withId(id);
                if (twin != null) {
                    tellMembership(twin, true);
                    sendDelta(twin);
                }
            }
            unannounced.clear();
        }
    }

    private void tellMembership(Twin twin, boolean added) {
        String node = twin.feed.settings().getOrDefault("twins.node", new Naming(twin.feed.environment()).instance());
        publish(NODE + node + "/membership/updated", Messages.membership(twin, added), true);
    }

    private void tell(Twin twin, String suffix, Fields message) {
        publish(DEVICE + twin.id + suffix, message, true);
    }

    void publish(String topic, Fields message, boolean assured) {
        if (up) {
            client.publish(topic, message.json().getBytes(UTF_8), assured);
        }
    }

    void close() {
        closed = true;
        client.close();
    }

    @Override
    public List<String> filters() {
        return Answers.FILTERS;
    }

    /** After a restart the devices come one by one, and none of them must be called unknown meanwhile. */
    @Override
    public void prepare() throws InterruptedException {
        int before;
        do {
            before = count();
            Thread.sleep(SETTLING_MILLIS);
        } while (before != count());
    }

    private int count() {
        synchronized (registry) {
            return registry.all().size();
        }
    }

    @Override
    public void connected() {
        synchronized (registry) {
            up = true;
            note(null);
            registry.all().stream()
                    .filter(twin -> !unannounced.contains(twin.id))
                    .forEach(this::sendDelta);
            announce();
        }
    }

    @Override
    public void disconnected(String why) {
        synchronized (registry) {
            up = false;
            note(why);
        }
    }

    private void note(@Nullable String trouble) {
        if (!closed && !Objects.equals(trouble, outage)) {
            outage = trouble;
            registry.all().forEach(twin -> twin.feed.tell(Feed.News.CHANGE));
            System.err.println(Instant.now().truncatedTo(ChronoUnit.MILLIS) + " "
                    + Objects.requireNonNullElse(trouble, "the mappers' broker has been reached"));
        }
    }

    @Override
    public void received(String topic, byte[] payload, boolean replayed) {
        answer(topic, payload, replayed);
    }

    @Override
    public void oversized(String topic) {
        answer(topic, null, false);
    }

    private void answer(String topic, byte @Nullable [] payload, boolean replayed) {
        Answers.Question question = Answers.Question.of(topic, payload);
        synchronized (registry) {
            if (question != null && !closed) {
                answers.answer(question, replayed);
            }
        }
    }
}
