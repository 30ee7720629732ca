package dev.tutti.client.session;

import dev.tutti.client.Locks;
import dev.tutti.client.backup.Restoration;
import dev.tutti.protocol.Bookmark;
import dev.tutti.protocol.Chronicle;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.Segment;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** This machine's chain in the audit trail. An act is signed and on disk before it is done, and is sent after it. */
public final class Logbook {
    private static final int KEPT_SEGMENTS = 1024;

    private final Session session;
    private final Disk disk;
    private final Path organisation;
    private final Map<String, Long> onBroker = new HashMap<>();
    private boolean listening;

    private interface Use<T> {
        T of(Chronicle chronicle) throws IOException;
    }

    Logbook(Session session, Disk disk, Path organisation) {
        this.session = session;
        this.disk = disk;
        this.organisation = organisation;
    }

    /** One that happens now. Who has done it is told by the signature. */
    public Event event(String act, String subject) {
        return Event.of(session.line().date(), act, subject);
    }

    /** Learns how far the broker has the chain. Call it before writing: a copy of this home may have gone on with it. */
    public void catchUp() throws IOException, InterruptedException {
        if (listen()) {
            session.sync();
        }
    }

    /** Asks without waiting, so that {@link #catchUp} takes no round trip of its own. Returns whether there is a chain. */
    public boolean listen() throws IOException {
        Chronicle chronicle = use(current -> current);
        if (chronicle.last() > 0) {
            listenFor(chronicle.name());
        }
        return chronicle.last() > 0;
    }

    /** Returns once they are safe. It needs no broker. */
    public void write(List<Event> events) throws IOException {
        for (int from = 0; from < events.size(); from += Segment.MOST_EVENTS) {
            List<Event> some = events.subList(from, Math.min(events.size(), from + Segment.MOST_EVENTS));
            String key = session.keyOf(session.self().address());
            listenFor(use(chronicle -> {
                long sent = onBroker.getOrDefault(chronicle.name(), 0L);
                chronicle.heardOf(sent);
                chronicle.append(some, 0, session.keyring(), key);
                // A branch has no bookmark yet, and the broker may have newer segments in the places of those before
                // it.
                onBroker.putIfAbsent(chronicle.name(), Math.min(sent, chronicle.last() - 1));
                return chronicle.name();
            }));
        }
    }

    /** Writes events, publishes the messages that they are about, and sends the events. */
    public void publish(List<Event> events, List<Session.Outgoing> messages) throws IOException, InterruptedException {
        catchUp();
        write(events);
        session.publish(messages);
        send();
    }

    /** Gives the broker what it lacks of the chain. */
    public void send() throws IOException, InterruptedException {
        Chronicle chronicle = use(current -> current);
        if (chronicle.last() > 0) {
            listenFor(chronicle.name());
            session.sync();
            session.publish(chronicle.after(onBroker.getOrDefault(chronicle.name(), 0L)).stream()
                    .<Session.Outgoing>map(message -> () -> message)
                    .toList());
        }
    }

    /** All that this machine has of its own chains, also of those from before a restore, with their bookmarks. */
    public List<Message> messages() throws IOException {
        List<Message> all = new ArrayList<>();
        for (Path folder : Disk.list(chains())) {
            all.addAll(open(folder).after(0));
        }
        return all;
    }

    private void listenFor(String chain) {
        if (!listening) {
            listening = true;
            session.onConnect(onBroker::clear);
            session.read(Topic.Kind.AUDIT, (topic, message) -> {
                Bookmark bookmark = Bookmark.in(message);
                if (bookmark != null
                        && bookmark.writer().equals(session.self())
                        && bookmark.readers().equals(session.self().address())) {
                    onBroker.put(bookmark.chain(), bookmark.sent());
                }
            });
        }
        session.subscribe(Bookmark.filter(session.self(), chain));
    }

    /** A home that has been restored begins a new chain, since the old one may have gone on after the backup. */
    private <T> T use(Use<T> use) throws IOException {
        Path folder = chains().resolve(Long.toString(Restoration.timeOf(organisation)));
        // A lock on a file does not keep out the other threads of a server.
        synchronized (Logbook.class) {
            Closeable lock = Locks.on(folder);
            try (lock) {
                return use.of(open(folder));
            }
        }
    }

    private Chronicle open(Path folder) throws IOException {
        return new Chronicle(disk, folder, session.self(), session.self().address(), KEPT_SEGMENTS, session::newName);
    }

    private Path chains() {
        return organisation.resolve("audit/written").resolve(session.self().name());
    }
}
