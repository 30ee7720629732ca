package dev.tutti.twins.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.api.feed.Feed;
import dev.tutti.api.operation.OperationFailedException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** One device under one revision of its node. Its {@link Registry} guards it. */
final class Twin {
    private static final int MOST_ANSWERED_A_SECOND = 100;

    final Feed feed;
    final String id;
    final String deployment;
    final String node;
    final Meter meter = new Meter(MOST_ANSWERED_A_SECOND);
    private final Map<String, Channel> channels = new TreeMap<>();
    private final boolean isNew;
    private String state;
    private long lastOnline;
    private @Nullable String refused;
    private @Nullable String misfit;

    /** {@code former} is the node's twin before this one. Without it, the agent says how that was. */
    Twin(Feed feed, @Nullable Twin former, IntSupplier allValues, long now) throws OperationFailedException {
        this.feed = feed;
        var naming = new Naming(feed.environment());
        Fields inputs = Fields.of(feed.inputs());
        id = naming.idFor(inputs.get("device_id"));
        deployment = naming.deployment();
        node = naming.node();
        Fields earlier = former != null ? former.describe(null) : stored(feed);
        isNew = !id.equals(earlier.get("id"));
        earlier = isNew ? new Fields() : earlier;
        state = earlier.text("state", "unknown");
        lastOnline = earlier.number("last_online");
        for (String name : inputs.at("values").names()) {
            var definition = new Definition(name, inputs.at("values").at(name));
            Object override = naming.scopes().stream()
                    .map(scope -> inputs.at("overrides").at(scope).get(name))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            Channel before = former == null || isNew ? null : former.channels.get(name);
            var channel = new Channel(
                    definition,
                    wanted(definition, inputs.at("wanted").get(name)),
                    wanted(definition, override),
                    before == null ? new History(allValues) : before.history);
            channel.restore(earlier.at("values").at(name), now);
            channels.put(name, channel);
        }
    }

    private static Fields stored(Feed feed) {
        try {
            return Fields.parse(feed.last().getOrDefault("twin", "{}").getBytes(UTF_8));
        } catch (Refusal damaged) {
            return new Fields();
        }
    }

    /** One that is made of another node's attribute may turn out not to fit. */
    private @Nullable Object wanted(Definition definition, @Nullable Object given) {
        try {
            return given == null || !definition.isWritable() ? null : definition.parse(given);
        } catch (Refusal e) {
            misfit = "a wanted value is left out: " + e.reason();
            return null;
        }
    }

    /** Whether this gateway has not had it before. */
    boolean isNew() {
        return isNew;
    }

    Collection<Channel> channels() {
        return channels.values();
    }

    Channel channel(String name) throws Refusal {
        Channel channel = channels.get(name);
        if (channel == null) {
            throw new Refusal("its model has no value " + (name.matches("[\\w.,:/@#-]{1,128}") ? name : "of that name")
                    + "; it has " + (channels.isEmpty() ? "none" : String.join(", ", channels.keySet())));
        }
        return channel;
    }

    /** Checks a value that is to be wanted. */
    Object wish(String name, Object given) throws Refusal {
        Definition definition = channel(name).definition;
        if (!definition.isWritable()) {
            throw new Refusal(name + " is read-only");
        }
        return definition.parse(given);
    }

    Fields details() {
        return Fields.of(feed.inputs()).at("details");
    }

    String state() {
        return state;
    }

    @Nullable
    String lastOnline() {
        return lastOnline == 0 ? null : Instant.ofEpochSecond(lastOnline / 1000).toString();
    }

    void enter(String next, long now) {
        feed.tell(next.equals(state) ? Feed.News.REPEAT : Feed.News.EVENT);
        state = next;
        lastOnline = next.equals("online") || next.equals("ok") ? now : lastOnline;
    }

    /** Notes why its mapper's last update was refused, or with null that it was not. */
    void noteRefusal(@Nullable String reason) {
        String note = reason == null ? null : "its last update was refused: " + reason;
        if (!Objects.equals(note, refused)) {
            refused = note;
            feed.tell(Feed.News.CHANGE);
        }
    }

    /** The attribute {@code twin}. {@code outage} says why no mapper can be heard. */
    Fields describe(@Nullable String outage) {
        var values = new Fields();
        channels.forEach((name, channel) -> values.with(name, channel.describe()));
        return new Fields()
                .with("node", node)
                .with("id", id)
                .with("state", state)
                .with("last_online", lastOnline == 0 ? null : lastOnline)
                .with("trouble", outage != null ? outage : refused != null ? refused : misfit)
                .with("values", values);
    }

    Map<String, String> outputs(@Nullable String outage) {
        Map<String, String> outputs = new HashMap<>();
        var times = new Fields();
        channels.forEach((name, channel) -> {
            Object value = channel.reported();
            times.map()
                    .put(
                            name,
                            value == null
                                    ? null
                                    : Instant.ofEpochMilli(channel.reportedAt()).toString());
            if (value != null) {
                outputs.put(name, value.toString());
            }
        });
        outputs.put("reported_at", times.json());
        outputs.put("device_state", state);
        outputs.put("twin", describe(outage).json());
        return outputs;
    }
}
