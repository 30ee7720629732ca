package dev.tutti.twins.internal;

import dev.tutti.twins.internal.mqtt.Client;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers what mappers publish, as KubeEdge's package {@code dtmanager} does. Call it under the registry's lock. */
final class Answers {
    private static final String UPDATE = "twin/update";
    private static final String GET = "twin/get";
    private static final String STATE = "state/update";
    private static final String MEMBERS = "membership/get";

    /** KubeEdge's ids are now namespace/name, and were once just a name. */
    static final List<String> FILTERS = Stream.concat(
                    Stream.of(UPDATE, GET, STATE)
                            .flatMap(kind -> Stream.of(Bus.DEVICE + "+/" + kind, Bus.DEVICE + "+/+/" + kind)),
                    Stream.of(Bus.NODE + "+/" + MEMBERS))
            .toList();

    private static final Pattern TOPIC = Pattern.compile(
            "\\$hw/events/(?:device|node)/(.{0,512})/(" + String.join("|", UPDATE, GET, STATE, MEMBERS) + ")");
    private static final Set<String> STATES = Set.of("online", "offline", "ok", "unhealthy", "unknown");

    /** Mappers send these too. KubeEdge drops them, and goes on showing such a device as it last was. */
    private static final Map<String, String> MAPPERS_STATES = Map.of("disconnected", "offline", "error", "unhealthy");

    private static final int LONGEST_EVENT_ID = 256;

    /** A message, parsed before the lock is taken. {@code flaw} says why it has no body. */
    record Question(
            String topic,
            String id,
            String kind,
            Fields body,
            @Nullable Refusal flaw) {
        /** With no payload, it was too large. Null if it is on no topic of the bus. */
        static @Nullable Question of(String topic, byte @Nullable [] payload) {
            Matcher parts = TOPIC.matcher(topic);
            if (!parts.matches()) {
                return null;
            }
            try {
                if (payload == null) {
                    throw new Refusal("the payload is over " + (Client.LARGEST_PAYLOAD >> 10) + " KiB");
                }
                return new Question(topic, parts.group(1), parts.group(2), Fields.parse(payload), null);
            } catch (Refusal flaw) {
                return new Question(topic, parts.group(1), parts.group(2), new Fields(), flaw);
            }
        }

        String event() {
            String event = body.text("event_id", "");
            return event.length() > LONGEST_EVENT_ID ? "" : event;
        }
    }

    private final Registry registry;
    private final Bus bus;
    private final Meter strangers = new Meter(100);
    private final Meter censuses = new Meter(10);

    Answers(Registry registry, Bus bus) {
        this.registry = registry;
        this.bus = bus;
    }

    void answer(Question question, boolean replayed) {
        Twin twin = registry.withId(question.id);
        boolean census = question.kind.equals(MEMBERS);
        boolean answered = isAnswered(question, census ? censuses : twin == null ? strangers : twin.meter);
        try {
            if (question.flaw != null) {
                throw question.flaw;
            } else if (census) {
                if (answered) {
                    reply(question, Messages.members(question.event(), registry.all()));
                }
            } else if (twin == null) {
                throw new Refusal(Refusal.NOT_FOUND, "no device with this id is deployed on this gateway");
            } else if (question.kind.equals(UPDATE)) {
                update(
                        question,
                        replayed ? Update.replayed(twin, question.body) : Update.of(twin, question.body),
                        answered);
            } else if (question.kind.equals(STATE)) {
                enter(question, twin, answered, replayed);
            } else if (answered) {
                reply(question, Messages.twin(question.event(), twin));
            }
        } catch (Refusal refusal) {
            if (twin != null && question.kind.equals(UPDATE)) {
                twin.noteRefusal(refusal.reason());
            }
            if (answered) {
                reply(question, Messages.error(question.event(), refusal));
            }
        }
    }

    private boolean isAnswered(Question question, Meter meter) {
        try {
            return meter.admits();
        } catch (Refusal flood) {
            reply(question, Messages.error(question.event(), flood));
            return false;
        }
    }

    private void update(Question question, Update update, boolean answered) {
        Fields before = answered ? Messages.valuesOf(update.channels()) : new Fields();
        update.apply();
        update.twin().noteRefusal(null);
        if (answered) {
            reply(question, Messages.base(question.event()).with("twin", update.result()));
            Fields document = Messages.document(question.event(), before, Messages.valuesOf(update.channels()));
            if (document != null) {
                bus.publish(question.topic + "/document", document, false);
            }
            bus.sendDelta(update.twin());
        }
    }

    private void enter(Question question, Twin twin, boolean answered, boolean replayed) throws Refusal {
        String said = question.body.text("state", "").toLowerCase(Locale.ROOT);
        String state = MAPPERS_STATES.getOrDefault(said, said);
        if (!STATES.contains(state)) {
            throw new Refusal("state must be online, offline, ok, unhealthy or unknown");
        }
        if (!(replayed && state.equals(twin.state()))) {
            twin.enter(state, System.currentTimeMillis());
        }
        if (answered) {
            reply(question, Messages.state(twin));
        }
    }

    private void reply(Question question, Fields message) {
        bus.publish(question.topic + "/result", message, false);
    }
}
