package dev.tutti.twins.internal;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The payloads that mappers are sent, as KubeEdge's package {@code dttype} builds them. */
final class Messages {
    private Messages() {}

    /** An answer carries the id of its question. */
    static Fields base(String event) {
        return new Fields().with("event_id", event).with("timestamp", System.currentTimeMillis());
    }

    private static Fields base() {
        var random = ThreadLocalRandom.current();
        return base(new UUID(random.nextLong(), random.nextLong()).toString());
    }

    static Fields error(String event, Refusal refusal) {
        return base(event).with("code", refusal.code()).with("reason", refusal.reason());
    }

    static Fields twin(String event, Twin twin) {
        return base(event).with("twin", valuesOf(twin.channels()));
    }

    /** Null if the device is as it is wanted. */
    static @Nullable Fields delta(Twin twin) {
        var delta = new Fields();
        for (Channel channel : twin.channels()) {
            Object wanted = channel.wanted();
            if (wanted != null && channel.differs()) {
                delta.with(channel.definition.name(), Definition.text(wanted));
            }
        }
        return delta.names().isEmpty()
                ? null
                : base().with(
                                "twin",
                                valuesOf(twin.channels().stream()
                                        .filter(each -> each.wanted() != null)
                                        .toList()))
                        .with("delta", delta);
    }

    static Fields valuesOf(Collection<Channel> channels) {
        var values = new Fields();
        channels.forEach(channel -> values.with(channel.definition.name(), channel.onTheBus()));
        return values;
    }

    /** Of the values that differ between two results of {@link #valuesOf}; null if none does. */
    static @Nullable Fields document(@Nullable String event, Fields before, Fields after) {
        var changes = new Fields();
        after.map().forEach((name, current) -> {
            if (event != null || !after.at(name).equals(before.at(name))) {
                var change = new Fields();
                change.map().put("last", before.get(name));
                changes.with(name, change.with("current", current));
            }
        });
        return changes.names().isEmpty() ? null : (event == null ? base() : base(event)).with("twin", changes);
    }

    static Fields state(Twin twin) {
        return base().with(
                        "device",
                        new Fields()
                                .with("name", nameOf(twin))
                                .with("state", twin.state())
                                .with("lastOnlineTime", twin.lastOnline()));
    }

    static Fields members(String event, Collection<Twin> twins) {
        return base(event)
                .with("devices", twins.stream().map(twin -> member(twin).map()).toList());
    }

    static Fields membership(Twin twin, boolean added) {
        List<Map<String, @Nullable Object>> one =
                List.of(member(twin).with("twin", valuesOf(twin.channels())).map());
        return base().with("added_devices", added ? one : List.of()).with("removed_devices", added ? List.of() : one);
    }

    /** A detail that has gone is null. */
    static Fields details(Twin former, Twin twin) {
        var attributes = new Fields();
        former.details().names().forEach(name -> attributes.map().put(name, null));
        attributes.map().putAll(attributesOf(twin).map());
        return base().with("attributes", attributes);
    }

    private static Fields member(Twin twin) {
        return new Fields()
                .with("id", twin.id)
                .with("name", nameOf(twin))
                .with("state", twin.state())
                .with("last_online", twin.lastOnline())
                .with("attributes", twin.details().names().isEmpty() ? null : attributesOf(twin));
    }

    private static Fields attributesOf(Twin twin) {
        var attributes = new Fields();
        twin.details()
                .map()
                .forEach((name, value) -> attributes.with(
                        name,
                        new Fields()
                                .with("value", String.valueOf(value))
                                .with("optional", false)
                                .with("metadata", Map.of("type", "string"))));
        return attributes;
    }

    private static String nameOf(Twin twin) {
        return twin.id.substring(twin.id.indexOf('/') + 1);
    }
}
