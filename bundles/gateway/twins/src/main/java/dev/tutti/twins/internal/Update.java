package dev.tutti.twins.internal;

import dev.tutti.api.feed.Feed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A mapper's {@code twin/update} that has been found sound. It is taken whole, or not at all. */
record Update(Twin twin, List<Part> parts, long time) {
    /** In 2001. An earlier one is from a clock that is not set, or is not in milliseconds. */
    private static final long EARLIEST_TIMESTAMP = 1_000_000_000_000L;

    record Part(
            Channel channel,
            @Nullable Object expected,
            @Nullable Object actual) {}

    static Update of(Twin twin, Fields message) throws Refusal {
        if (!(message.get("twin") instanceof Map)) {
            throw new Refusal("the payload needs an object under the key twin");
        }
        List<Part> parts = new ArrayList<>();
        for (String name : message.at("twin").names()) {
            Channel channel = twin.channel(name);
            if (!(message.at("twin").get(name) instanceof Map)) {
                throw new Refusal(name + " must be an object; only its model can remove a value");
            }
            String expected = side(message.at("twin").at(name), name, "expected");
            String actual = side(message.at("twin").at(name), name, "actual");
            Object wish = expected == null ? null : twin.wish(name, expected);
            if (wish != null && channel.isOverridden() && !wish.equals(channel.wanted())) {
                throw new Refusal(Refusal.CONFLICT, "an operator has overridden " + name);
            }
            parts.add(new Part(channel, wish, actual == null ? null : channel.definition.parse(actual)));
        }
        return new Update(twin, parts, System.currentTimeMillis());
    }

    /** Of one that the broker has retained, and that may be of any age, only the readings that are news. */
    static Update replayed(Twin twin, Fields message) throws Refusal {
        Update whole = of(twin, message);
        long sent = message.number("timestamp");
        boolean dated = sent >= EARLIEST_TIMESTAMP && sent <= whole.time;
        return new Update(
                twin,
                whole.parts.stream()
                        .filter(part -> part.channel.reported() == null || (dated && sent > part.channel.reportedAt()))
                        .map(part -> new Part(part.channel, null, part.actual))
                        .toList(),
                dated ? sent : whole.time);
    }

    private static @Nullable String side(Fields value, String name, String side) throws Refusal {
        if (value.get(side) == null) {
            return null;
        } else if (value.at(side).get("value") instanceof String text) {
            return text;
        }
        throw new Refusal(name + "." + side + ".value must be a JSON string, also for a number");
    }

    List<Channel> channels() {
        return parts.stream().map(Part::channel).toList();
    }

    void apply() {
        for (Part part : parts) {
            // Some mappers repeat what they were told, which is no wish of their own.
            if (part.expected != null
                    && !part.expected.equals(part.channel.wanted())
                    && part.channel.set(part.expected, time)) {
                twin.feed.tell(Feed.News.CHANGE);
            }
            if (part.actual != null) {
                twin.feed.tell(part.channel.report(part.actual, time) ? Feed.News.EVENT : Feed.News.REPEAT);
            }
        }
    }

    /** Each value with the sides that were given. */
    Fields result() {
        var values = new Fields();
        parts.forEach(part -> values.with(
                part.channel.definition.name(), part.channel.onTheBus(part.expected != null, part.actual != null)));
        return values;
    }
}
