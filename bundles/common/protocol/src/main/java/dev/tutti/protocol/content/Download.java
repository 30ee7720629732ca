package dev.tutti.protocol.content;

import dev.tutti.protocol.transport.Connection;
import dev.tutti.storage.Digests;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Fetches the chunks of some content that are not at hand, a few at a time so that memory stays flat. */
@SuppressWarnings("FutureReturnValueIgnored") // A failure ends the connection, and the next one resumes.
public final class Download {
    private static final int WINDOW = 16;

    private final ChunkStore store;
    private final ChunkTopics topics;
    private final Content content;
    private final Deque<String> queued = new ArrayDeque<>();
    private final Set<String> requested = new LinkedHashSet<>();
    private final List<String> arrived = new ArrayList<>();

    public Download(ChunkStore store, ChunkTopics topics, Content content) {
        this.store = store;
        this.topics = topics;
        this.content = content;
    }

    /** Asks for more if there is room, and returns whether all is at hand. With no connection it only looks. */
    public boolean proceed(@Nullable Connection connection) throws IOException {
        if (queued.isEmpty() && requested.isEmpty()) {
            queued.addAll(store.missing(content));
        }
        if (connection != null && requested.size() <= WINDOW / 2) {
            List<String> more = new ArrayList<>();
            while (!queued.isEmpty() && requested.size() < WINDOW) {
                requested.add(queued.element());
                more.add(topics.filter(queued.pop()));
            }
            if (!more.isEmpty()) {
                connection.subscribe(more);
            }
            unsubscribe(connection);
        }
        return queued.isEmpty() && requested.isEmpty();
    }

    /** Keeps a chunk if it was asked for, and returns whether it was. */
    public boolean receive(byte[] chunk) throws IOException {
        String digest = Digests.of(chunk);
        if (!requested.contains(digest)) {
            return false;
        }
        store.put(chunk);
        requested.remove(digest);
        arrived.add(topics.filter(digest));
        return true;
    }

    /** Forgets what was asked for, so that it is asked for again if this goes on. */
    public void pause(@Nullable Connection connection) {
        requested.forEach(digest -> arrived.add(topics.filter(digest)));
        requested.clear();
        queued.clear();
        if (connection != null) {
            unsubscribe(connection);
        }
        arrived.clear();
    }

    /** The chunks that have been asked for, and have not come. */
    public List<String> awaited() {
        return List.copyOf(requested);
    }

    /** Changes nothing, and is answered after the chunks that the broker has. It tells a slow link from a lost chunk. */
    public Future<Void> probe(Connection connection) {
        return connection.unsubscribe(List.of(topics.filter(Digests.of(""))));
    }

    public int remaining() {
        return queued.size() + requested.size();
    }

    private void unsubscribe(Connection connection) {
        if (!arrived.isEmpty()) {
            connection.unsubscribe(List.copyOf(arrived));
            arrived.clear();
        }
    }
}
