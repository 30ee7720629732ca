package dev.tutti.server.git;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far an organisation's servers have got with each repository. Revisions alone cannot say: a commit that changes
 * nothing makes none, and yet it is not the next commit for a rollback that comes after it.
 */
public final class Bookmarks {

    /**
     * It is published before the commit's revisions are.
     *
     * @param source see {@link Clone#source}
     * @param sequence orders those of all servers
     * @param ranks for each deployment that comes from there, that of the revision which the commit has found; 0 for none
     */
    public record Bookmark(String source, String commit, long sequence, Map<String, Long> ranks) {
        public Bookmark {
            requireNonNull(source);
            requireNonNull(commit);
            ranks = Map.copyOf(ranks);
        }
    }

    private final Session session;
    private final Path file;
    private final Map<String, Bookmark> bySource = new HashMap<>();
    private final Map<String, Long> onBroker = new HashMap<>();
    private @Nullable Bookmark saved;

    /** {@code onNews} runs when one has come, or may have been lost. */
    Bookmarks(Session session, Path file, Runnable onNews) throws IOException {
        this.session = session;
        this.file = file;
        if (Files.exists(file)) {
            saved = Json.read(Bookmark.class, file);
            know(saved);
        }
        session.read(Topic.Kind.BOOKMARK, (topic, message) -> {
            read(message);
            onNews.run();
        });
        session.onConnect(() -> {
            onBroker.clear();
            onNews.run();
        });
        Address operators = session.self().address();
        session.subscribe(Topic.filter(operators, Instance.ALL, operators, Topic.Kind.BOOKMARK, "#"));
    }

    private void read(Message message) throws IOException {
        Letter letter = session.keyring().open(message);
        Bookmark bookmark = letter.read(Bookmark.class);
        String organisation = session.self().address().organisation();
        Identity signer = letter.signer();
        if (signer.has(Role.DEPLOY)
                && bookmark.ranks().keySet().stream()
                        .allMatch(id -> signer.mayDeploy(new DeploymentId(id, organisation)))) {
            know(bookmark);
            onBroker.merge(bookmark.source(), bookmark.sequence(), Math::max);
        }
    }

    private void know(Bookmark bookmark) {
        bySource.merge(
                bookmark.source(), bookmark, (known, other) -> other.sequence() > known.sequence() ? other : known);
    }

    @Nullable
    Bookmark of(String source) {
        return bySource.get(source);
    }

    /** Those that have a deployment, the newest first. */
    List<Bookmark> with(String id) {
        return bySource.values().stream()
                .filter(each -> each.ranks().containsKey(id))
                .sorted(Comparator.comparingLong(Bookmark::sequence).reversed())
                .toList();
    }

    void move(String source, String commit, Map<String, Long> ranks) throws IOException, InterruptedException {
        Bookmark known = of(source);
        if (known == null
                ? !ranks.isEmpty()
                : !known.commit().equals(commit) || !known.ranks().equals(ranks)) {
            long sequence = bySource.values().stream()
                    .mapToLong(each -> each.sequence() + 1)
                    .reduce(session.line().date().toEpochMilli(), Math::max);
            know(new Bookmark(source, commit, sequence, ranks));
        }
        keep(source);
    }

    /** Has a source's newest on this disk and on the broker. */
    void keep(String source) throws IOException, InterruptedException {
        Bookmark newest = of(source);
        if (newest != null && !newest.equals(saved)) {
            Disk.REAL.replace(file, Json.write(newest));
            saved = newest;
        }
        if (newest != null && onBroker.getOrDefault(source, 0L) < newest.sequence()) {
            onBroker.put(source, newest.sequence());
            Letter letter = session.letter(session.self().address(), Instance.ALL, Topic.Kind.BOOKMARK, source, newest);
            session.publish(List.of(() -> session.retained(letter)));
        }
    }
}
