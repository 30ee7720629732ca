package dev.tutti.agent.audit;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.Address;
import dev.tutti.protocol.Bookmark;
import dev.tutti.protocol.Chronicle;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.Segment;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** The chain for one organisation's operators, with what waits to be signed and how much of it the broker has. */
final class Outlet {
    private static final int KEPT_SEGMENTS = 128;

    /** Reached only while no segment can be written. */
    private static final int MOST_WAITING = 8 * Segment.MOST_EVENTS;

    private static final long RETRY_AFTER = 60_000;
    private static final long AGAIN_EVERY = Duration.ofMinutes(10).toMillis();

    private final Platform platform;
    private final Uplink uplink;
    private final Address readers;
    private final Chronicle chronicle;
    private final TreeMap<Long, Event> waiting = new TreeMap<>();
    private long dropped;
    private long sent;
    private long againAt = Long.MIN_VALUE;
    private long retryAt = Long.MIN_VALUE;
    private String trouble = "";

    Outlet(Platform platform, Uplink uplink, Path folder, String organisation) throws IOException {
        this.platform = platform;
        this.uplink = uplink;
        readers = Address.operatorsOf(organisation);
        chronicle = new Chronicle(
                platform.disk(),
                folder.resolve(organisation),
                uplink.self(),
                readers,
                KEPT_SEGMENTS,
                platform::newName);
    }

    /** The serial of the last event that has been signed. */
    long signed() {
        return chronicle.mark();
    }

    void add(long serial, Event event) {
        if (serial > signed()) {
            waiting.put(serial, event);
        }
        if (waiting.size() > MOST_WAITING) {
            waiting.pollFirstEntry();
            dropped++;
        }
    }

    boolean isWaiting(long serial) {
        return waiting.containsKey(serial);
    }

    /** Makes segments while at least so many events wait, and sends. Returns when to try again for those that are left. */
    long turn(int atLeast, boolean online) {
        try {
            if (platform.now() >= retryAt) {
                sign(atLeast);
            }
            if (online && sent < chronicle.last()) {
                chronicle.after(sent).forEach(uplink::publish);
                sent = chronicle.last();
            }
        } catch (IOException | IllegalArgumentException e) {
            retryAt = platform.now() + RETRY_AFTER;
            if (!e.toString().equals(trouble)) {
                trouble = e.toString();
                platform.log("cannot write the audit trail for " + readers + ", and keeps trying: " + e.getMessage());
            }
        }
        return waiting.isEmpty() ? Platform.NEVER : retryAt;
    }

    private void sign(int atLeast) throws IOException {
        while (waiting.size() >= atLeast) {
            String key = uplink.keyring().keyOf(readers);
            if (key == null) {
                throw new IOException("the key of " + readers + " is not known");
            }
            List<Long> serials =
                    waiting.keySet().stream().limit(Segment.MOST_EVENTS).toList();
            long last = serials.get(serials.size() - 1);
            List<Event> events = new ArrayList<>(waiting.headMap(last, true).values());
            if (dropped > 0) {
                events.add(0, Event.of(platform.clock().instant(), Event.DROP, dropped + " events, for lack of room"));
            }
            try {
                chronicle.append(events, last, uplink.keyring(), key);
            } finally {
                dropped = signed() == last ? 0 : dropped;
                waiting.headMap(signed(), true).clear();
            }
        }
    }

    /** Says again where the chain ends, in case its end and its bookmark have both been taken off the broker. */
    void remind() {
        if (sent > 0 && !chronicle.mustBranch()) {
            uplink.publish(new Bookmark(readers, uplink.self(), chronicle.name(), sent).message());
        }
    }

    void connected() {
        sent = 0;
    }

    void hear(Bookmark bookmark) {
        if (!bookmark.chain().equals(chronicle.name())) {
            return;
        }
        if (bookmark.sent() != Bookmark.AGAIN) {
            chronicle.heardOf(bookmark.sent());
            sent = Math.max(sent, Math.min(bookmark.sent(), chronicle.last()));
        } else if (platform.now() >= againAt) {
            againAt = platform.now() + AGAIN_EVERY;
            sent = 0;
        }
    }
}
