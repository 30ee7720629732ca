package dev.tutti.agent.sites;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.identity.Instance;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.content.Buckets;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.ChunkTopics;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.content.Download;
import dev.tutti.protocol.document.Row;
import dev.tutti.protocol.document.Sheet;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fetches the way through a sheet's index to this instance, and then its row. It is used as a {@link Download} is. */
@SuppressWarnings("FutureReturnValueIgnored") // A failure ends the connection, and the next one resumes.
public final class RowDownload {
    private final Instance self;
    private final Sheet sheet;
    private final ChunkStore chunks;
    private final ChunkTopics topics;
    private final OwnInputs own;
    private final List<String> filter;
    private @Nullable Download step;
    private String awaited = "";
    private boolean subscribed;
    private @Nullable Row received;

    public RowDownload(Instance self, Sheet sheet, ChunkStore chunks, ChunkTopics topics, OwnInputs own) {
        this.self = self;
        this.sheet = sheet;
        this.chunks = chunks;
        this.topics = topics;
        this.own = own;
        filter = Stream.of(Row.Slot.values())
                .map(slot ->
                        Topic.filter(self.address(), self.name(), Topic.Kind.CHUNK, slot.keyIn(topics.deployment())))
                .toList();
    }

    /** Returns whether this instance's values are on its disk. */
    public boolean proceed(@Nullable Connection connection) throws IOException {
        while (!own.has(sheet)) {
            if ((step != null && !step.proceed(connection)) || (subscribed && received == null)) {
                return false;
            }
            List<String> path = Buckets.pathTo(self.name(), sheet.index(), chunks);
            String last = path.get(path.size() - 1);
            step = chunks.has(last) ? null : new Download(chunks, topics, new Content(List.of(last), 0));
            if (step == null && !takeRow(path, new String(chunks.read(last), UTF_8), connection)) {
                return false;
            }
        }
        return true;
    }

    private boolean takeRow(List<String> path, String bucket, @Nullable Connection connection) throws IOException {
        String plain = Buckets.withoutZeros(self.name());
        Map<String, String> namesakes = new HashMap<>();
        bucket.lines()
                .map(line -> line.split(" ", 2))
                .filter(words ->
                        words.length == 2 && Buckets.withoutZeros(words[0]).equals(plain))
                .forEach(words -> namesakes.put(words[0], words[1]));
        awaited = namesakes.getOrDefault(self.name(), "");
        Row row = received != null ? received : own.rowWith(awaited);
        if (row == null && !awaited.isEmpty()) {
            subscribed = connection != null;
            if (connection != null) {
                connection.subscribe(filter);
            }
            return false;
        }
        own.keep(sheet, new OwnInputs.Kept(path, row, row == null && !namesakes.isEmpty()));
        awaited = "";
        pause(connection);
        return true;
    }

    /** Returns whether it was asked for. */
    public boolean receive(byte[] chunk) throws IOException {
        if (chunk.length <= Row.LARGEST && Digests.of(chunk).equals(awaited)) {
            received = Json.readReceived(Row.class, chunk);
            return true;
        }
        return step != null && step.receive(chunk);
    }

    public void pause(@Nullable Connection connection) {
        if (step != null) {
            step.pause(connection);
        }
        if (subscribed && connection != null) {
            connection.unsubscribe(filter);
        }
        subscribed = false;
    }

    public List<String> awaited() {
        return step != null ? step.awaited() : subscribed ? List.of(awaited) : List.of();
    }

    /** Whether nothing but the row itself is missing, which only an operator can seal. */
    public boolean lacksRow() {
        return step == null && subscribed;
    }
}
