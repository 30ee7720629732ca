package dev.tutti.agent.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.ChunkTopics;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Puts the chunks of a job's results on the broker, a few at a time. It goes on after a lost connection or a restart. */
final class Shipment {
    private static final int WINDOW = 4;
    private static final int NOTE_EVERY = 64;

    private record Crate(ChunkTopics topics, String digest) {}

    private final Post post;
    private final JobFolder folder;
    private final ChunkStore store;
    private final Map<ChunkTopics, List<Content>> cargo;
    private final Deque<CompletableFuture<Void>> receipts = new ArrayDeque<>();
    private final int count;

    /** Empty while there is nothing to send, since it may be long. */
    private List<Crate> crates;

    private int accepted;

    Shipment(Post post, JobFolder folder, Map<ChunkTopics, List<Content>> cargo) throws IOException {
        this.post = post;
        this.folder = folder;
        this.cargo = cargo;
        store = new ChunkStore(Disk.REAL, folder.outbox());
        crates = list();
        count = crates.size();
        accepted = Objects.requireNonNullElse(JobFolder.numberIn(folder.sent()), 0);
    }

    boolean isDelivered() {
        return accepted >= count;
    }

    /** Sends more if there is room, and returns whether the broker has all. */
    boolean proceed() throws IOException {
        while (!receipts.isEmpty() && receipts.element().isDone()) {
            if (!Post.isAccepted(receipts.pop())) {
                receipts.clear();
            } else if (++accepted % NOTE_EVERY == 0 || isDelivered()) {
                note();
            }
        }
        while (receipts.size() < WINDOW && accepted + receipts.size() < crates.size()) {
            Crate crate = crates.get(accepted + receipts.size());
            receipts.add(post.send(new Letter(topicOf(crate), Stamp.NONE, store.read(crate.digest())), true));
        }
        crates = isDelivered() ? List.of() : crates;
        return isDelivered();
    }

    /** A broker that has lost one chunk has likely lost all that came after it. */
    void sendAgain(ChunkTopics topics, List<String> digests) throws IOException {
        if (!digests.isEmpty() && isDelivered()) {
            crates = list();
            accepted = digests.stream()
                    .mapToInt(digest -> crates.indexOf(new Crate(topics, digest)))
                    .filter(place -> place >= 0)
                    .reduce(accepted, Math::min);
        }
    }

    void retract(ChunkTopics topics) throws IOException {
        list().stream()
                .limit((long) accepted + WINDOW)
                .filter(crate -> crate.topics().equals(topics))
                .forEach(crate ->
                        post.uplink().publish(Message.clearing(topicOf(crate).toString())));
    }

    private void note() {
        try {
            Disk.REAL.write(folder.sent(), (accepted + "\n").getBytes(US_ASCII));
        } catch (IOException full) {
            // After a restart it begins from an earlier chunk.
        }
    }

    private Topic topicOf(Crate crate) {
        return crate.topics().topic(post.uplink().self(), crate.digest());
    }

    private List<Crate> list() throws IOException {
        List<Crate> all = new ArrayList<>();
        for (Map.Entry<ChunkTopics, List<Content>> each : cargo.entrySet()) {
            store.chunksOf(each.getValue()).forEach(digest -> all.add(new Crate(each.getKey(), digest)));
        }
        return all;
    }
}
