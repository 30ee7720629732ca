package dev.tutti.agent.audit;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.protocol.Bookmark;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.Segment;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/**
 * Makes signed chains of the events that the journals hold: one with all of them for the agent's own operators, and one
 * for each other organisation with what concerns its deployments. Offline it signs only full segments, so that a long
 * absence fits the store.
 */
public final class Trail {
    /** Events are gathered until none has come for so long, so that a deployment's share a segment. */
    private static final long GATHER_FOR = 5_000;

    private static final long GATHER_AT_MOST = 30_000;

    /** After a burst of so many segments there is one in a while, or a node that keeps failing would use up the store. */
    private static final int BURST = 16;

    private static final long WHILE = Duration.ofMinutes(5).toMillis();

    /** Not who has approved, nor why something has failed. */
    private static final Set<String> FOR_GUESTS =
            Set.of(Event.BY, Event.COMMIT, Event.OPERATION, Event.RUN, Event.RESULT);

    private final Platform platform;
    private final Uplink uplink;
    private final BooleanSupplier heard;
    private final Path folder;
    private final String own;
    private final Map<String, Outlet> outlets = new TreeMap<>();
    private long serial;
    private long signAt = Platform.NEVER;
    private long gatherUntil;
    private long creditAt = Long.MIN_VALUE;

    /** {@code heard} says whether this connection has carried something to the broker and back, and so the bookmarks too. */
    public Trail(Platform platform, Uplink uplink, BooleanSupplier heard) {
        this.platform = platform;
        this.uplink = uplink;
        this.heard = heard;
        own = uplink.self().address().organisation();
        // The state may outlast an enrolment, and a chain is one name's.
        folder = platform.state()
                .resolve("audit")
                .resolve(uplink.self().toString().replace('/', '+'));
        try {
            openAll();
        } catch (IOException e) {
            cannotOpen(e);
        }
    }

    private void openAll() throws IOException {
        for (Path each : Disk.list(folder)) {
            String organisation = String.valueOf(each.getFileName());
            if (organisation.equals(own)
                    || uplink.keyring().fleet().organisations().containsKey(organisation)) {
                outletFor(organisation);
            }
        }
    }

    /** The agent goes on without it. */
    private void cannotOpen(IOException e) {
        platform.log("cannot open its audit trail: " + e.getMessage());
    }

    /** For an event that is not worth a write of its own. A crash before the next segment loses it. */
    public void mention(Event event) {
        add(own, number(event));
    }

    Noted number(Event event) {
        return new Noted(++serial, event);
    }

    void add(String owner, Noted noted) {
        serial = Math.max(serial, noted.serial());
        try {
            outletFor(own).add(noted.serial(), noted.event());
            if (!owner.equals(own)) {
                outletFor(owner).add(noted.serial(), noted.event().withOnly(FOR_GUESTS));
            }
        } catch (IOException e) {
            cannotOpen(e);
        }
        if (isWaiting(noted)) {
            gatherUntil = signAt == Platform.NEVER ? platform.now() + GATHER_AT_MOST : gatherUntil;
            signAt = Math.max(Math.min(platform.now() + GATHER_FOR, gatherUntil), creditAt);
        }
    }

    boolean isWaiting(Noted noted) {
        for (Outlet outlet : outlets.values()) {
            if (outlet.isWaiting(noted.serial())) {
                return true;
            }
        }
        return false;
    }

    /** Call before anything is sent that is to be heard back. */
    public void connected() {
        outlets.values().forEach(Outlet::connected);
        uplink.subscribe(List.of(Bookmark.filter(uplink.self(), "+")));
    }

    /** Returns whether the message is on one of the trail's topics. */
    public boolean overhear(Message message) {
        Bookmark bookmark = Bookmark.in(message);
        Outlet outlet = bookmark == null ? null : outlets.get(bookmark.readers().organisation());
        if (bookmark != null
                && outlet != null
                && bookmark.readers().isOperators()
                && bookmark.writer().equals(uplink.self())) {
            outlet.hear(bookmark);
        }
        return bookmark != null;
    }

    /** Sends all now, for an operator who may be about to read it. */
    public void flush() {
        work(true);
        Outlet outlet = outlets.get(own);
        if (outlet != null && heard.getAsBoolean()) {
            outlet.remind();
        }
    }

    /** Returns when it next has something to do. */
    public long turn() {
        boolean due = heard.getAsBoolean() && platform.now() >= signAt;
        if (due) {
            creditAt = Math.max(creditAt, platform.now() - (BURST - 1) * WHILE) + WHILE;
        }
        work(due);
        return heard.getAsBoolean() ? signAt : Platform.NEVER;
    }

    private void work(boolean all) {
        long retryAt = Platform.NEVER;
        for (Outlet outlet : outlets.values()) {
            retryAt = Math.min(retryAt, outlet.turn(all ? 1 : Segment.MOST_EVENTS, heard.getAsBoolean()));
        }
        signAt = all ? retryAt : signAt;
    }

    private Outlet outletFor(String organisation) throws IOException {
        Outlet outlet = outlets.get(organisation);
        if (outlet == null) {
            outlet = new Outlet(platform, uplink, folder, organisation);
            outlets.put(organisation, outlet);
            serial = Math.max(serial, outlet.signed());
        }
        return outlet;
    }
}
